#include "translator/host/Includes.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "translator/host/Context.h"

namespace cu2asc::host {
namespace fs = std::filesystem;
namespace {

std::optional<fs::path> findUsersHeader(const SourceFile &includer, const Directive &directive,
                                        const Program &program) {
  const fs::path name = includedName(includer.tokens, directive);
  if (name.empty()) return std::nullopt;
  std::vector<fs::path> folders = program.includeFolders;
  if (includer.tokens[directive.first + 2].text != "<") folders.insert(folders.begin(), includer.path.parent_path());
  std::error_code ignored;
  for (const fs::path &folder : folders)
    if (fs::is_regular_file(folder / name, ignored)) return folder / name;
  return std::nullopt;
}

bool includesCuda(const SourceFile &file, const Directive &directive, const Program &program) {
  const std::string_view name = includedName(file.tokens, directive);
  std::error_code ignored;
  const auto isIn = [&](const char *folder) { return fs::is_regular_file(sharePath(folder) / name, ignored); };
  return !name.empty() && !name.starts_with('/') && !name.starts_with('.') &&
         (isIn("runtime/cuda/include") || (program.torch && isIn("runtime/cuda/torch"))) &&
         !findUsersHeader(file, directive, program);
}

std::string includeLines(std::set<std::string> headers) {
  // cu2asc/runtime.h brings these in.
  if (headers.contains("cu2asc/runtime.h"))
    for (const char *part : {"device", "launch", "memory", "status", "streams", "symbols"})
      headers.erase("cu2asc/" + std::string(part) + ".h");
  // The vendor's headers go first, where the macros of cu2asc/vector_types.h cannot reach them.
  std::string vendors, ours;
  for (const std::string &header : headers)
    (header.starts_with("simt_api/") ? vendors : ours) += "#include \"" + header + "\"\n";
  return vendors + ours;
}

llvm::SetVector<SourceFile *> filesOf(SourceFile &main) {
  llvm::SetVector<SourceFile *> files;
  files.insert(&main);
  for (size_t index = 0; index < files.size(); ++index) {
    const SourceFile *file = files[index];
    files.insert(file->includes.begin(), file->includes.end());
  }
  return files;
}

/// With a blank before each token, and our own helper macros expanded.
std::string bodyOf(const clang::MacroInfo &macro, const clang::Preprocessor &preprocessor) {
  std::string body;
  for (const clang::Token &token : macro.tokens()) {
    const clang::MacroInfo *inner =
        token.getIdentifierInfo() ? preprocessor.getMacroInfo(token.getIdentifierInfo()) : nullptr;
    body += inner && token.getIdentifierInfo()->getName().starts_with("__CU2ASC")
                ? bodyOf(*inner, preprocessor)
                : " " + preprocessor.getSpelling(token);
  }
  return body;
}

/// The renamed version macros that the unit's files mention, with the values that its host code saw.
std::string defineVersionMacros(const std::set<std::string> &names, const Unit &unit, const Context &context) {
  clang::Preprocessor &preprocessor = unit.hostView().ast->getPreprocessor();
  std::string lines;
  for (const std::string &name : names) {
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
    if (!macro || name == "__CUDA_ARCH__" ||
        context.sources.spelled(preprocessor.getSourceManager(), macro->getDefinitionLoc()))
      continue;
    lines += "#define " + *context.rules.find(name)->replacement + bodyOf(*macro, preprocessor) + "\n";
  }
  return lines;
}

/// Everything that the unit needs goes first in its main file, where none of the user's macros can reach it.
std::string preambleOf(const Unit &unit, SourceFile &main, Context &context) {
  std::set<std::string> headers, versionMacros, hidden;
  for (const SourceFile *file : filesOf(main)) {
    headers.insert(file->headers.begin(), file->headers.end());
    versionMacros.insert(file->versionMacros.begin(), file->versionMacros.end());
  }
  const cuda::Side side = sideOf(unit.source);
  if (side == cuda::Side::Device) {
    headers.insert("cu2asc/runtime.h");
    for (const std::string &name : context.facts.cudaNames) // `##` may have made one that is kept.
      if (const NameRule *rule = context.rules.find(name);
          rule && rule->replacement == name && !context.rules.groups[rule->group].header.empty())
        headers.insert(context.rules.groups[rule->group].header);
    for (const std::string &definition : context.program.definitions) renameIn(definition, context, headers);
  }
  if (side == cuda::Side::PlainC && !headers.empty())
    context.refuse("host-construct", {&main, 0}, "this C file uses CUDA, and the support headers are C++");
  for (const llvm::StringRef definition : context.program.definitions)
    if (!definition.starts_with("_") && !definition.starts_with("NDEBUG") && !definition.starts_with("ASCENDC"))
      hidden.insert(definition.substr(0, definition.find_first_of("=(")).str());
  return (headers.empty() ? "" : shielded(includeLines(headers), hidden)) +
         defineVersionMacros(versionMacros, unit, context);
}

void renameIncludedSource(SourceFile &file, const Directive &directive, const Program &program) {
  const std::string_view name = includedName(file.tokens, directive);
  const auto offset = static_cast<unsigned>(name.data() - file.text.data());
  if (name.empty() || !findUsersHeader(file, directive, program)) return;
  fs::path path = name;
  if (path.is_absolute()) path = path.lexically_normal().lexically_relative(normalPath(file.path).parent_path());
  if (outputName(path).string() != name)
    file.edits.replace({offset, offset + static_cast<unsigned>(name.size())}, outputName(path).string());
}

} // namespace

fs::path outputName(fs::path path) { return path.extension() == ".cu" ? path.replace_extension(".asc") : path; }

void addInactiveIncludes(Sources &sources, const Program &program) {
  for (size_t index = 0; index < sources.files.size(); ++index) {
    SourceFile &file = sources.files[index];
    for (const Directive &directive : file.tokens.directives()) {
      const std::optional<fs::path> found =
          file.isActive[directive.first] ? std::nullopt : findUsersHeader(file, directive, program);
      if (found && fs::file_size(*found) <= kMaxSourceBytes) file.includes.push_back(&sources.add(*found));
    }
  }
}

void rewriteIncludes(Context &context) {
  std::map<SourceFile *, std::string> preambles;
  for (const Unit &unit : context.units) {
    SourceFile &main = context.sources.add(unit.source);
    if (unit.assumedMacro.empty()) preambles[&main] = preambleOf(unit, main, context);
  }
  for (SourceFile &file : context.sources.files) {
    const Tokens &tokens = file.tokens;
    const bool isMain = preambles.contains(&file);
    if (isMain) {
      file.edits.insertFirst(tokens[0].directive < 0 ? tokens.lineStart(0) : tokens.lines(tokens.directives()[0]).begin,
                             preambles[&file]);
    }
    // A header that included CUDA's still stands on its own.
    std::string needed = isMain ? "" : includeLines(file.headers);
    for (const Directive &directive : tokens.directives()) {
      if (includesCuda(file, directive, context.program))
        file.edits.replace(tokens.lines(directive), std::exchange(needed, ""));
      else
        renameIncludedSource(file, directive, context.program);
    }
  }
}

} // namespace cu2asc::host
