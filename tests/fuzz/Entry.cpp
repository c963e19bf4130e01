/// libFuzzer's way in. CU2ASC_FUZZ names the parser, and its example is put in the corpus folder, the last argument.
#include "common/Files.h"
#include "tests/fuzz/Parsers.h"

#include <algorithm>
#include <iostream>

namespace {
const cu2asc::test::Parser *chosen = nullptr;
} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares these.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  const char *name = std::getenv("CU2ASC_FUZZ");
  const auto &parsers = cu2asc::test::parsers();
  const auto found = std::ranges::find(parsers, name == nullptr ? "" : name, &cu2asc::test::Parser::name);
  if (found == parsers.end()) {
    std::cerr << "Set CU2ASC_FUZZ to one of:";
    for (const cu2asc::test::Parser &parser : parsers) std::cerr << ' ' << parser.name;
    std::cerr << '\n';
    std::exit(2);
  }
  chosen = &*found;
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  return std::filesystem::is_directory(corpus) ? cu2asc::writeFile(corpus / "example", chosen->example).value() : 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, std::size_t size) {
  chosen->parse({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
