#include "translator/cli/Candidates.h"

#include "translator/cases/Harness.h"
#include "translator/host/Includes.h"
#include "translator/project/Inputs.h"
#include "translator/project/Manifest.h"
#include "translator/report/Diff.h"
#include "translator/report/SideBySide.h"

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

/// The folder mirrors some folder above the source, so the longest tail of the source's path that it has is the one.
std::optional<fs::path> counterpartIn(const fs::path &folder, const fs::path &source) {
  std::error_code ignored;
  const fs::path whole = host::outputName(normalPath(source)).relative_path();
  for (auto first = whole.begin(); first != whole.end(); ++first) {
    fs::path path = folder;
    for (const fs::path &part : llvm::make_range(first, whole.end())) path /= part;
    if (fs::status(path, ignored).type() == fs::status(source, ignored).type()) return path;
  }
  return std::nullopt;
}

/// The headers and overrides of a translation, given one of its sources, each with the file that it came from.
std::vector<OutputFile> otherFilesOf(const fs::path &folder, const OutputFile &source) {
  fs::path root = source.source;
  for (auto depth = std::ranges::distance(source.path); depth > 0; --depth) root = root.parent_path();
  std::vector<OutputFile> files;
  std::error_code ignored;
  for (const fs::path &file : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    const fs::path path = file.lexically_relative(folder);
    if (llvm::is_contained({".h", ".hpp", ".cuh", ".asc"}, path.extension().string()) && *path.begin() != "cu2asc" &&
        fs::is_regular_file(root / path, ignored) && !fs::equivalent(root / path, file, ignored))
      files.push_back({path, readFile(file).value_or(""), root / path});
  }
  return files;
}

std::optional<verify::Candidate> readCandidate(const fs::path &folder, Program flags, Diagnostics &diagnostics) {
  flags.sources = {folder};
  std::optional<Program> program = collectProgram(flags, diagnostics);
  if (!program) return std::nullopt;
  // The original's include folders may hold headers of the same names, which must not stand in for the translation's.
  std::vector<fs::path> &folders = program->includeFolders;
  folders.erase(folders.begin(), folders.begin() + std::ssize(flags.includeFolders));
  for (const fs::path &original : flags.includeFolders)
    if (const std::optional<fs::path> own = counterpartIn(folder, original)) folders.push_back(*own);
  llvm::append_range(folders, flags.includeFolders);
  // The original may lie beside a translation that was written by hand.
  std::erase_if(program->sources, [](const fs::path &source) { return source.extension() == ".cu"; });
  if (program->sources.empty())
    diagnostics.add("invalid-input", {folder.string()}, "this folder holds no Ascend C source");
  const std::optional<Manifest> manifest = readManifest(folder, diagnostics);
  if (diagnostics.hasErrors()) return std::nullopt;
  return verify::Candidate{*program, manifest ? manifest->kernels : std::vector<KernelReport>()};
}

/// Quotes a line of a file that will be gone, at the CUDA statement that it was made from if that is known.
std::optional<RelatedPlace> originOf(const OutputFile &file, unsigned line) {
  const std::vector<std::string_view> lines = linesOf(file.bytes);
  if (line == 0 || line > lines.size()) return std::nullopt;
  RelatedPlace origin{{}, "the translation has: " + llvm::StringRef(lines[line - 1]).trim().take_front(200).str()};
  const unsigned sourceLine = generatedOrigins(file)[line - 1].value_or(0);
  if (sourceLine != 0) origin.place = {fromWorkingFolder(file.source), sourceLine};
  return origin;
}

} // namespace

std::optional<verify::Candidate> Candidates::translateAfresh(const Program &original, const TranslateOptions &options,
                                                             Diagnostics &diagnostics) {
  Translation translation = translateProgram(original, options);
  diagnostics.append(translation.report.diagnostics);
  if (translation.files.empty() || !writeTranslation(translation, scratch_.path(), false, diagnostics))
    return std::nullopt;
  files_ = std::move(translation.files);
  Diagnostics problems;
  const std::optional<verify::Candidate> candidate =
      readCandidate(scratch_.path(), {.target = original.target, .linkFlags = original.linkFlags}, problems);
  diagnostics.append(problems);
  if (!candidate) return std::nullopt;
  return verify::Candidate{candidate->program, translation.report.kernels, /*isFresh=*/true};
}

std::optional<verify::Candidate> Candidates::readUsers(const std::vector<fs::path> &originals,
                                                       Diagnostics &diagnostics) {
  std::optional<verify::Candidate> candidate = readCandidate(options_.against, options_.program.flags, diagnostics);
  files_.clear();
  if (!candidate) return std::nullopt;
  for (const fs::path &source : originals) {
    const std::optional<fs::path> counterpart = counterpartIn(options_.against, source);
    if (!counterpart) continue;
    files_.push_back(
        {counterpart->lexically_relative(options_.against), readFile(*counterpart).value_or(""), normalPath(source)});
    // The manifest has places from the root of the sources, which need not be the working folder.
    for (KernelReport &kernel : candidate->kernels)
      if (host::outputName(kernel.place.file) == files_.back().path) kernel.place.file = source.string();
  }
  if (!files_.empty()) llvm::append_range(files_, otherFilesOf(options_.against, files_.front()));
  return candidate;
}

std::optional<verify::Candidate> Candidates::ofProgram(const Program &original, Diagnostics &diagnostics) {
  return options_.against.empty() ? translateAfresh(original, options_.translate, diagnostics)
                                  : readUsers(original.sources, diagnostics);
}

std::optional<verify::Candidate> Candidates::ofHarness(const Program &original, const fs::path &subject,
                                                       Diagnostics &diagnostics) {
  TranslateOptions options = options_.translate;
  options.hasOtherCallers = true;
  options.inRoot = "/";
  options.keepGoing = !options_.against.empty(); // Only the harness is then wanted of the translation.
  Diagnostics found;
  const std::optional<verify::Candidate> fresh = translateAfresh(original, options, found);
  const fs::path harness = normalPath(original.sources.front());
  std::erase_if(files_, [&](const OutputFile &file) { return file.source == harness; });
  if (!fresh || options_.against.empty()) {
    // The program's other kernels are beside the point.
    for (const Diagnostic &diagnostic : found.all())
      if (diagnostic.id != "unreached-code") diagnostics.add(diagnostic);
    return fresh;
  }

  std::vector<fs::path> originals = original.sources;
  originals.front() = subject;
  std::optional<verify::Candidate> candidate = readUsers(originals, diagnostics);
  const std::optional<fs::path> counterpart = counterpartIn(options_.against, subject);
  if (candidate && !counterpart)
    diagnostics.add("invalid-input", {options_.against.string()},
                    "this folder has no " + host::outputName(subject).filename().string());
  if (!candidate || !counterpart) return std::nullopt;
  // The harness includes the fresh translation of the subject, so that file is made to lead to the user's.
  const auto mirrored = [&](const fs::path &source) {
    return scratch_ / host::outputName(normalPath(source)).relative_path();
  };
  if (const std::error_code error = writeFile(mirrored(subject), cases::includeLine(*counterpart)))
    throw std::system_error(error);
  Program &program = candidate->program;
  std::erase_if(program.sources,
                [&](const fs::path &source) { return normalPath(source) == normalPath(*counterpart); });
  program.sources.push_back(mirrored(harness));
  program.includeFolders.push_back(options_.against);
  program.includeFolders.push_back(scratch_.path());
  program.definitions.emplace_back(cases::kHiddenMain);
  return candidate;
}

std::optional<RelatedPlace> Candidates::relocate(SourcePlace &place) const {
  if (!place.file.starts_with('/')) return std::nullopt;
  const fs::path path = fromFolder(normalPath(scratch_.path()), place.file);
  const auto file = std::ranges::find(files_, path, &OutputFile::path);
  if (path.is_absolute()) {
    place.file = fromWorkingFolder(path);
  } else if (file != files_.end() && !file->source.empty() && readFile(file->source) == file->bytes) {
    place.file = fromWorkingFolder(file->source);
  } else {
    place.file = "<translation>" / path;
    if (file != files_.end()) return originOf(*file, place.line);
  }
  return std::nullopt;
}

void Candidates::relocate(Report &report) const {
  Diagnostics moved;
  for (Diagnostic diagnostic : report.diagnostics.all()) {
    const std::optional<RelatedPlace> origin = relocate(diagnostic.place);
    for (RelatedPlace &related : diagnostic.related) relocate(related.place);
    if (origin) diagnostic.related.push_back(*origin);
    moved.add(std::move(diagnostic));
  }
  report.diagnostics = std::move(moved);
  for (KernelReport &kernel : report.kernels) relocate(kernel.place);
}

} // namespace cu2asc::cli
