#include "tests/fuzz/Parsers.h"

#include "runtime/simulator/driver/Respell.h"
#include "runtime/verify/Cache.h"
#include "tests/harness/Tool.h"
#include "translator/cases/Formula.h"
#include "translator/cases/Npy.h"
#include "translator/frontend/Respell.h"
#include "translator/host/Rules.h"
#include "translator/project/ProjectFile.h"

namespace cu2asc::test {
namespace {

using namespace std::string_literals;

void require(bool holds, const char *promise) {
  if (!holds) throw std::logic_error(promise);
}

bool cudaSource(const std::string &input) {
  const std::string output = respellCuda(input);
  require(output.size() == input.size(), "respelling keeps the length");
  require(std::ranges::count(output, '\n') == std::ranges::count(input, '\n'), "respelling keeps the lines");
  return output != input;
}

bool ascendSource(const std::string &input) {
  const std::optional<std::string> output = simulator::respell(input);
  require(!output || std::ranges::count(*output, '\n') == std::ranges::count(input, '\n'),
          "respelling keeps the lines");
  return output.has_value();
}

bool ruleFile(const std::string &input) {
  static const ScratchFolder kFolder;
  Diagnostics problems;
  host::Rules rules;
  const bool isLoaded = host::addUserRules(rules, writeSource(kFolder, "rules.json", input), problems);
  require(isLoaded != problems.hasErrors(), "rules load, or an error says why not");
  return isLoaded;
}

bool caseFile(const std::string &input) try {
  cases::Case given = cases::parseCase(input, ".");
  cases::promoteSizes(given);
  for (const std::string &formula : llvm::make_second_range(given.arguments)) cases::evaluate(formula, given.sizes);
  return !cases::evaluate(given.grid, given.sizes).empty();
} catch (const cases::BadCase &) {
  return false;
}

bool npyFile(const std::string &input) try {
  const cases::NpyArray array = cases::parseNpy(input);
  require(array.itemBytes > 0 && array.bytes.size() % array.itemBytes == 0, "an array holds whole items");
  return true;
} catch (const cases::BadCase &) {
  return false;
}

bool projectFile(const std::string &input) try {
  return !parseProjectFile(input).checks.empty();
} catch (const std::runtime_error &) {
  return false;
}

bool journal(const std::string &input) try {
  return !world::decodeJournal(input).launches.empty();
} catch (const std::runtime_error &) {
  return false;
}

bool cacheIndex(const std::string &input) { return verify::parseCacheIndex(input).has_value(); }

std::string exampleJournal() {
  return world::encode(world::Launch{.kernel = "scale"}) + world::encode(world::Observation{.views = {{.name = "v"}}}) +
         world::encode(world::SkippedLaunch{2, "scale"}) + world::encode(world::Fault{.id = "cuda-assert"});
}

std::string fileText(std::string_view path) { return readFile(sourcePath(path)).value(); }

} // namespace

const std::vector<Parser> &parsers() {
  static const std::vector<Parser> kParsers = {
      {"cuda",
       "#define L(k) k<<<1, \\\n 2>>>\n__managed__ int m; /* << < */\nvoid f() { k<A<B>> << <(n >> 1), 2 >> > "
       "(R\"(>>>)\"); }\n",
       cudaSource},
      {"ascend",
       "#define __aicore__ [aicore]\nvoid f() { n::k<T<1>><<<n, 0, s>>>(\nreinterpret_cast<__gm__ T *>(p)); }\n",
       ascendSource},
      {"rules", R"json({"version": 1, "names": {"cudaOld": "aclNew"},
         "calls": [{"cuda": "cudaFoo", "params": ["p", "n"], "emit": "aclFoo({n}, {p})"}]})json",
       ruleFile},
      {"case", fileText("samples/library/saxpy.case.json"), caseFile},
      {"npy", "\x93NUMPY\1\0\x3a\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2)}\n01234567"s, npyFile},
      {"project", fileText("samples/library/cu2asc-project.json"), projectFile},
      {"journal", exampleJournal(), journal},
      {"cache",
       R"({"version": 1, "exit_code": 0, "seconds": 0.5, "inputs": {"/a": "missing"}, "files": {"journal": "00"}})",
       cacheIndex}};
  return kParsers;
}

} // namespace cu2asc::test
