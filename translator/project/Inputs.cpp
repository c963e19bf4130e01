#include "translator/project/Inputs.h"

#include "common/Files.h"
#include "translator/frontend/Parse.h"
#include "translator/frontend/Tokens.h"
#include "translator/project/Manifest.h"

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

bool isSource(const fs::path &path) {
  static const std::set<fs::path> kExtensions = {".cu", ".asc", ".cpp", ".cc", ".cxx", ".c"};
  return kExtensions.contains(path.extension());
}

bool isHeader(const fs::path &path) {
  static const std::set<fs::path> kExtensions = {".cuh", ".h", ".hpp", ".hh", ".inl"};
  return kExtensions.contains(path.extension());
}

bool isOverride(const fs::path &path) {
  return path.extension() == ".asc" && path.parent_path().filename() == kOverrideFolder;
}

bool holdsNoInput(const fs::path &folder) {
  std::error_code ignored;
  return folder.filename().string().starts_with('.') || fs::exists(folder / "CMakeCache.txt", ignored) ||
         fs::exists(folder / kManifestName, ignored);
}

std::set<fs::path> listCode(const fs::path &folder) {
  std::set<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored) && holdsNoInput(*entry)) entry.disable_recursion_pending();
    if (entry->is_regular_file(ignored) && (isSource(*entry) || isHeader(*entry)))
      files.insert(entry->path().lexically_normal());
  }
  return files;
}

std::vector<fs::path> unitsIn(const fs::path &folder, const Program &flags) {
  const std::set<fs::path> files = listCode(folder);
  std::set<fs::path> included;
  std::error_code ignored;
  for (const fs::path &file : files) {
    if (fs::file_size(file, ignored) > kMaxSourceBytes) continue;
    const std::string text = readFile(file).value_or("");
    const Tokens tokens(text);
    for (const Directive &directive : tokens.directives()) {
      const fs::path name = includedName(tokens, directive);
      if (!isSource(name)) continue;
      included.insert(fs::weakly_canonical(file.parent_path() / name, ignored));
      for (const fs::path &searched : flags.includeFolders)
        included.insert(fs::weakly_canonical(searched / name, ignored));
    }
  }
  std::vector<fs::path> units;
  for (const fs::path &file : files)
    if (isSource(file) && !isOverride(file) && !included.contains(fs::weakly_canonical(file, ignored)))
      units.push_back(file);
  return units;
}

/// Why the file cannot be a source; empty if it can.
std::string findProblem(const fs::path &path, bool mayBeEmpty) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) return "cannot read this file: " + error.message();
  if (!fs::is_regular_file(status)) return "this is not a regular file";
  if (fs::file_size(path, error) > kMaxSourceBytes)
    return llvm::formatv("this file is larger than the limit of {0} MiB", kMaxSourceBytes >> 20);
  const std::optional<std::string> text = readFile(path);
  if (!text) return "cannot read this file";
  if (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF")) return "this file is UTF-16; save it as UTF-8";
  if (text->find('\0') != std::string::npos) return "this is a binary file, not source text";
  if (!mayBeEmpty && llvm::StringRef(*text).trim().empty()) return "this file is empty";
  if (!isSource(path) && path.extension() != ".cuh") return "this is not a .cu, .cuh, .asc, C or C++ source file";
  return {};
}

/// Adds the flags of the translation that holds the source, if one does. The command line's own come last and win.
void addTranslationFlags(const fs::path &source, Program &program) {
  for (fs::path folder = fs::absolute(source).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    Diagnostics ignored;
    const std::optional<Manifest> manifest = readManifest(folder, ignored);
    if (!manifest) continue;
    program.target = manifest->program.target;
    for (const fs::path &included : manifest->program.includeFolders)
      program.includeFolders.push_back(folder / included);
    for (const std::string &definition : manifest->program.definitions) {
      const auto sameName = [&](llvm::StringRef other) {
        return other.substr(0, other.find_first_of("=(")) == definition.substr(0, definition.find_first_of("=("));
      };
      if (std::ranges::none_of(program.definitions, sameName)) program.definitions.push_back(definition);
    }
    return;
  }
}

} // namespace

std::optional<Program> collectProgram(Program flags, Diagnostics &diagnostics) {
  const std::vector<fs::path> inputs = std::exchange(flags.sources, {});
  std::set<fs::path> seen;
  Diagnostics problems;
  for (const fs::path &input : inputs) {
    std::error_code ignored;
    const bool isFolder = fs::is_directory(input, ignored);
    const std::vector<fs::path> units = isFolder ? unitsIn(input, flags) : std::vector{input};
    if (units.empty()) problems.add("invalid-input", {input.string()}, "this folder holds no source file");
    for (const fs::path &unit : units) {
      if (const std::string problem = findProblem(unit, /*mayBeEmpty=*/units.size() > 1); !problem.empty())
        problems.add("invalid-input", {unit.string()}, problem);
      else if (seen.insert(fs::canonical(unit)).second)
        flags.sources.push_back(unit);
    }
  }
  if (inputs.empty()) problems.add("usage", {}, "no input was given");
  diagnostics.append(problems);
  if (problems.hasErrors()) return std::nullopt;
  const auto ascend = std::ranges::find(flags.sources, ".asc", &fs::path::extension);
  if (ascend != flags.sources.end()) addTranslationFlags(*ascend, flags);
  return flags;
}

bool isWithin(const fs::path &path, const fs::path &folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

} // namespace cu2asc
