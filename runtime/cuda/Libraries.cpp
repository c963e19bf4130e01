#include "runtime/cuda/Libraries.h"

#include "common/Resources.h"

namespace cu2asc::cuda {
namespace fs = std::filesystem;

const fs::path &libraryFolder() {
  static const fs::path folder = sharePath("runtime/libraries");
  return folder;
}

bool isLibraryFile(std::string_view path) { return path.starts_with(libraryFolder().native()); }

fs::path libraryOutputPath(const fs::path &path) {
  const fs::path output = "cu2asc/libraries";
  return path == libraryFolder() ? output : output / path.lexically_relative(libraryFolder());
}

std::vector<fs::path> librarySourcesFor(const Program &program,
                                        llvm::function_ref<bool(const std::string &)> isCalled) {
  using Definitions = std::map<std::string, std::vector<std::string>>;
  static const auto definitions = loadRuleFile("libraries.json").at("sources").get<Definitions>();
  std::vector<fs::path> sources;
  for (const auto &[source, functions] : definitions)
    if (llvm::any_of(functions, isCalled) && !llvm::is_contained(program.sources, libraryFolder() / source))
      sources.push_back(libraryFolder() / source);
  return sources;
}

bool isTorchFile(const Program &program, std::string_view path) {
  return program.torch && llvm::any_of(program.torch->includeFolders, [&](const fs::path &folder) {
           return path.starts_with((folder / "").native());
         });
}

} // namespace cu2asc::cuda
