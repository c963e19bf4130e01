#include "translator/host/Overrides.h"

#include "common/Files.h"
#include "translator/frontend/Places.h"

namespace cu2asc::host {
namespace fs = std::filesystem;
namespace {

fs::path absoluteNormal(const fs::path &path) { return fs::absolute(path).lexically_normal(); }

fs::path folderFor(const SourceFile &file, const Context &context) {
  const fs::path &chosen = context.editing.overrideFolder;
  return chosen.empty() ? file.path.parent_path() / kOverrideFolder : chosen;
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
  const fs::path path = folderFor(file, context) / (name + ".asc");
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return false;

  const SourcePlace place =
      placeOf(kernel.declaration->getASTContext().getSourceManager(), kernel.declaration->getLocation());
  const std::optional<std::string> text = fs::file_size(path) <= kMaxSourceBytes ? readFile(path) : std::nullopt;
  if (!text || std::ranges::count(context.overrides, absoluteNormal(path), &Override::source) != 0) {
    context.refuse("invalid-override", kernel.whole.start(),
                   text ? "two kernels are named '" + name + "', and " + path.string() + " can replace only one"
                        : "cannot read " + path.string());
    return true;
  }

  // The kernel may stand in a namespace, so what its override includes has to come first.
  const Tokens tokens(*text);
  for (const Directive &directive : tokens.directives())
    if (const std::string_view header = includedName(tokens, directive);
        header.starts_with("cu2asc/") || header == "kernel_operator.h")
      file.headers.emplace(header);
  file.headers.insert("cu2asc/launch.h");

  const fs::path copy = fs::path(kOverrideFolder) / path.filename();
  const unsigned begin = kernel.whole.range.begin;
  const bool startsLine = isBlank(file.tokens.text({file.tokens.lineStart(begin), begin}));
  const std::string kept = survivingDirectives(kernel.whole);
  const unsigned end = kernel.whole.range.end;
  const bool endsLine = kept.empty() && isBlank(file.tokens.text({end, file.tokens.nextLine(end)}));
  file.edits.replace(kernel.whole.range, (startsLine ? "#include \"" : "\n#include \"") + copy.string() +
                                             (endsLine ? "\"" : "\"\n") + kept);
  context.overrides.push_back({absoluteNormal(path), absoluteNormal(file.path).parent_path() / copy, *text,
                               kernel.whole.start().place(), file.placeAt(end)});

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
  for (const SourceFile &file : context.sources.files) folders.insert(folderFor(file, context));
  std::error_code ignored;
  for (const fs::path &folder : folders)
    for (const fs::path &path : fs::directory_iterator(folder, ignored))
      if (path.extension() == ".asc" &&
          std::ranges::count(context.overrides, absoluteNormal(path), &Override::source) == 0)
        unused.insert(path);
  for (const fs::path &path : unused)
    context.report.diagnostics.add("unused-override", {path.string()},
                                   "the program has no kernel named '" + path.stem().string() + "'");
}

} // namespace cu2asc::host
