#include "translator/host/Overrides.h"

#include "common/Files.h"
#include "translator/frontend/Places.h"

namespace cu2asc::host {
namespace fs = std::filesystem;
namespace {

/// Those beside the kernel's own file come first.
std::vector<fs::path> foldersFor(const SourceFile &file, const Context &context) {
  if (!context.editing.overrideFolder.empty()) return {context.editing.overrideFolder};
  std::vector<fs::path> folders = {file.path.parent_path() / kOverrideFolder};
  for (const Unit &unit : context.units) folders.push_back(unit.source.parent_path() / kOverrideFolder);
  return folders;
}

/// `blas::scale` is in `blas.scale.asc`, or else in `scale.asc`.
std::optional<fs::path> findOverride(const Function &kernel, const Context &context) {
  const std::string name = kernel.declaration->getNameAsString() + ".asc";
  std::string qualified = name;
  for (const clang::DeclContext *outer = kernel.declaration->getDeclContext(); outer; outer = outer->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(outer); space && !space->isAnonymousNamespace())
      qualified.insert(0, space->getNameAsString() + '.');
  std::error_code ignored;
  for (const fs::path &folder : foldersFor(*kernel.whole.file, context))
    for (const std::string &file : {qualified, name})
      if (fs::is_regular_file(folder / file, ignored)) return folder / file;
  return std::nullopt;
}

std::optional<std::string> readSource(const fs::path &path) {
  return fs::file_size(path) <= kMaxSourceBytes ? readFile(path) : std::nullopt;
}

/// Copies the headers that lie with an override. Any other comes first in the unit, since the kernel may stand in a
/// namespace.
void takeIncludes(const Override &includer, const Function &kernel, Context &context) {
  SourceFile &file = *kernel.whole.file;
  const bool isNested = !kernel.declaration->getLexicalDeclContext()->isTranslationUnit();
  const Tokens tokens(includer.bytes);
  for (const Directive &directive : tokens.directives()) {
    const std::string name(includedName(tokens, directive));
    if (name.empty()) continue;
    const fs::path source = (includer.source.parent_path() / name).lexically_normal();
    if (std::error_code ignored; !fs::is_regular_file(source, ignored)) {
      if (isNested || name.starts_with("cu2asc/") || name == "kernel_operator.h") file.headers.insert(name);
      continue;
    }
    const Override header{source, (includer.output.parent_path() / name).lexically_normal(),
                          readSource(source).value_or("")};
    const auto isSource = [&](const SourceFile &other) { return normalPath(other.path) == source; };
    if (llvm::any_of(context.sources.files, isSource) ||
        std::ranges::count(context.overrides, header.output, &Override::output) != 0)
      continue;
    context.overrides.push_back(header);
    takeIncludes(header, kernel, context);
  }
}

/// The `__global__` functions, by which the simulator knows its launches. Their lowering shows only when they run.
std::vector<KernelVariant> entriesOf(const Tokens &tokens, Lowering lowering) {
  std::vector<KernelVariant> entries;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].text != "__global__") continue;
    while (index < tokens.size() && tokens[index].text != "void") ++index;
    entries.push_back({std::string(tokens[index + 1].text), lowering});
  }
  return entries;
}

Lowering apparentLowering(const Tokens &tokens) {
  const auto mentions = [&](std::string_view name) {
    return std::ranges::count(tokens.all(), name, &SourceToken::text) != 0;
  };
  if (mentions("Mmad") || mentions("__cube__")) return Lowering::Cube;
  return mentions("TQue") || mentions("LocalTensor") ? Lowering::Vector : Lowering::Scalar;
}

} // namespace

bool installOverride(const Function &kernel, Context &context) {
  const std::string name = kernel.declaration->getNameAsString();
  SourceFile &file = *kernel.whole.file;
  const std::optional<fs::path> found = findOverride(kernel, context);
  if (!found) return false;
  const fs::path &path = *found;
  // The template's override stands for all its instances.
  if (kernel.declaration->getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization) {
    file.edits.replace(kernel.whole.range, survivingDirectives(kernel.whole));
    return true;
  }

  const SourcePlace place =
      placeOf(kernel.declaration->getASTContext().getSourceManager(), kernel.declaration->getLocation());
  const std::optional<std::string> text = readSource(path);
  if (!text || std::ranges::count(context.overrides, normalPath(path), &Override::source) != 0) {
    context.refuse("invalid-override", kernel.whole.start(),
                   text ? "two kernels are named '" + name + "', and " + path.string() + " can replace only one"
                        : "cannot read " + path.string());
    return true;
  }

  const Tokens tokens(*text);
  if (llvm::StringRef(*text).trim().empty())
    context.refuse("invalid-override", kernel.whole.start(), path.string() + " is empty");
  file.headers.insert("cu2asc/launch.h");

  const fs::path copy = fs::path(kOverrideFolder) / path.filename();
  const unsigned begin = kernel.whole.range.begin;
  const bool startsLine = isBlank(file.tokens.text({file.tokens.lineStart(begin), begin}));
  const std::string kept = survivingDirectives(kernel.whole);
  const unsigned end = kernel.whole.range.end;
  const bool endsLine = kept.empty() && isBlank(file.tokens.text({end, file.tokens.nextLine(end)}));
  file.edits.replace(kernel.whole.range, (startsLine ? "#include \"" : "\n#include \"") + copy.string() +
                                             (endsLine ? "\"" : "\"\n") + kept);
  const Override taken{normalPath(path), normalPath(file.path).parent_path() / copy, *text,
                       kernel.whole.start().place(), file.placeAt(end)};
  context.overrides.push_back(taken);
  takeIncludes(taken, kernel, context);

  context.report.diagnostics.add("kernel-overridden", place,
                                 "'" + name + "' is taken from " + fromWorkingFolder(path).string());
  const Lowering lowering = apparentLowering(tokens);
  context.report.kernels.push_back({name, place, lowering, entriesOf(tokens, lowering)});
  context.report.kernels.back().isHandWritten = true;
  return true;
}

void reportUnusedOverrides(Context &context) {
  std::set<fs::path> unused;
  std::set<fs::path> folders;
  for (const SourceFile &file : context.sources.files)
    for (const fs::path &folder : foldersFor(file, context)) folders.insert(folder);
  std::error_code ignored;
  for (const fs::path &folder : folders)
    for (const fs::path &path : fs::directory_iterator(folder, ignored))
      if (path.extension() == ".asc" && std::ranges::count(context.overrides, normalPath(path), &Override::source) == 0)
        unused.insert(path);
  for (const fs::path &path : unused)
    context.report.diagnostics.add("unused-override", {path.string()},
                                   "the program has no kernel named '" + path.stem().string() + "'");
}

} // namespace cu2asc::host
