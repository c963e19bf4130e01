#include "common/Resources.h"

#include "common/Files.h"

#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>
#include <set>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

/// The nearest folder above the program that holds `share/cu2asc`. Test programs sit deeper than `bin/`.
fs::path findPrefix() {
  const fs::path program = llvm::sys::fs::getMainExecutable("cu2asc", reinterpret_cast<void *>(&findPrefix));
  for (fs::path folder = program.parent_path(); folder.has_relative_path(); folder = folder.parent_path())
    if (fs::exists(folder / "share/cu2asc/rules")) return folder;
  throw std::runtime_error("no share/cu2asc folder above " + program.string());
}

const fs::path &prefix() {
  static const fs::path found = findPrefix();
  return found;
}

nlohmann::json parseFile(const fs::path &path) {
  const std::optional<std::string> text = readFile(path);
  if (!text) throw std::runtime_error("cannot read " + path.string());
  return nlohmann::json::parse(*text);
}

} // namespace

fs::path sharePath(std::string_view relative) { return prefix() / "share/cu2asc" / relative; }

fs::path libraryPath(std::string_view relative) { return prefix() / "lib/cu2asc" / relative; }

fs::path llvmTool(std::string_view name) { return fs::path(CU2ASC_LLVM_BIN_DIR) / name; }

nlohmann::json loadRuleFile(std::string_view relative) {
  nlohmann::json rules = parseFile(sharePath("rules") / relative);
  if (!rules.contains("extends")) return rules;
  nlohmann::json base = loadRuleFile(fs::path(relative).replace_filename(rules.at("extends")).string());
  base.merge_patch(rules);
  return base;
}

std::vector<nlohmann::json> loadRuleFolder(std::string_view relative) {
  std::set<fs::path> paths;
  for (const fs::directory_entry &entry : fs::directory_iterator(sharePath("rules") / relative))
    if (entry.path().extension() == ".json") paths.insert(entry.path());
  std::vector<nlohmann::json> files;
  for (const fs::path &path : paths) files.push_back(parseFile(path));
  return files;
}

} // namespace cu2asc
