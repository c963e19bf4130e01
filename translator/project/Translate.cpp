#include "translator/project/Translate.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "runtime/cuda/Libraries.h"
#include "translator/frontend/Tokens.h"
#include "translator/host/EditProgram.h"
#include "translator/project/BuildFile.h"
#include "translator/project/Inputs.h"
#include "translator/project/Manifest.h"
#include "translator/target/Target.h"
#include "translator/target/ThreadSupport.h"

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

/// Without a trailing separator.
fs::path normal(const fs::path &path) { return (fs::absolute(path) / "").lexically_normal().parent_path(); }

/// The deepest folder that holds the program's files and the include folders through which it finds them.
fs::path rootFor(const Program &program, const host::EditedProgram &edited) {
  fs::path root = edited.files.front().source.parent_path();
  const auto widen = [&](const fs::path &path) {
    while (!isWithin(path, root)) root = root.parent_path();
  };
  for (const host::EditedFile &file : edited.files)
    if (file.isActive && !cuda::isLibraryFile(file.source.native())) widen(file.source);
  for (const fs::path &folder : program.includeFolders)
    if (edited.searchedFolders.contains(fs::weakly_canonical(folder))) widen(normal(folder));
  return root;
}

/// Lays the program's own files out under the root.
class Layout {
public:
  Layout(const Program &program, const host::EditedProgram &edited, fs::path root, Translation &translation)
      : root_(std::move(root)), translation_(translation) {
    built_ = {{}, {"."}, edited.definitions, program.target, program.cudaArch};
    for (const fs::path &folder : program.includeFolders) addIncludeFolder(normal(folder), edited.files);
    std::map<fs::path, fs::path> outputs;
    for (const host::EditedFile &file : edited.files) {
      outputs[file.source] = file.output.lexically_relative(root_);
      if (cuda::isLibraryFile(file.source.native()))
        add({cuda::libraryOutputPath(file.output), file.bytes});
      else if (isWithin(file.source, root_))
        add({outputs[file.source], file.bytes, file.source, file.provenance});
      else if (file.isActive && (file.isChanged || !isSearched(file.source)))
        translation.report.diagnostics.add("outside-root", {file.source.string()},
                                           "this file is not under " + root_.string());
    }
    for (const host::Override &override : edited.overrides)
      if (isWithin(override.output, root_))
        add({override.output.lexically_relative(root_), override.bytes, override.source});
    for (const fs::path &source : program.sources) built_.sources.push_back(outputs[normal(source)]);
    for (fs::path source : edited.librarySources)
      built_.sources.push_back(cuda::libraryOutputPath(source.replace_extension(".asc")));
    if (edited.searchedFolders.contains(fs::weakly_canonical(cuda::libraryFolder())))
      built_.includeFolders.push_back(cuda::libraryOutputPath(cuda::libraryFolder()));
    built_.torch = program.torch;
  }

  void add(OutputFile file) {
    const auto [earlier, isNew] = sources_.emplace(file.path, file.source);
    if (isNew) return translation_.files.push_back(std::move(file));
    translation_.report.diagnostics.add("unwritable-output", {earlier->second.string()},
                                        "this and another file would both be written to " + file.path.string());
  }

  const Program &built() const { return built_; }
  const fs::path &root() const { return root_; }

private:
  /// A folder outside the root is searched where it is, if the program reads anything from it.
  void addIncludeFolder(const fs::path &folder, const std::vector<host::EditedFile> &files) {
    const auto isIn = [&](const host::EditedFile &file) { return isWithin(file.source, folder); };
    if (llvm::none_of(files, isIn)) return;
    const fs::path path = isWithin(folder, root_) ? folder.lexically_relative(root_) : folder;
    if (!llvm::is_contained(built_.includeFolders, path)) built_.includeFolders.push_back(path);
  }

  bool isSearched(const fs::path &file) const {
    return llvm::any_of(built_.includeFolders,
                        [&](const fs::path &folder) { return folder.is_absolute() && isWithin(file, folder); });
  }

  fs::path root_;
  Translation &translation_;
  Program built_;
  std::map<fs::path, fs::path> sources_;
};

/// The support headers among these, and those that they include.
void addSupportHeaders(std::set<std::string> headers, Layout &layout) {
  for (std::vector<std::string> pending(headers.begin(), headers.end()); !pending.empty();) {
    const std::string name = pending.back();
    pending.pop_back();
    const std::optional<std::string> text = readSupportHeader(name);
    if (!text) continue;
    layout.add({name, *text});
    const Tokens tokens(*text);
    for (const Directive &directive : tokens.directives())
      if (const std::string included(includedName(tokens, directive)); headers.insert(included).second)
        pending.push_back(included);
  }
}

BuildNeeds findNeeds(const host::EditedProgram &edited) {
  BuildNeeds needs{.isExecutable = edited.hasMain};
  if (edited.systemHeaders.contains("mpi.h")) needs.packages.emplace_back("MPI");
  if (edited.systemHeaders.contains("omp.h")) needs.packages.emplace_back("OpenMP");
  return needs;
}

void addManifest(Translation &translation, Layout &layout) {
  Manifest manifest{layout.built(), translation.report.kernels};
  for (KernelReport &kernel : manifest.kernels)
    kernel.place.file = cuda::isLibraryFile(kernel.place.file)
                            ? cuda::libraryOutputPath(kernel.place.file)
                            : normal(kernel.place.file).lexically_relative(layout.root());
  for (const OutputFile &file : translation.files) manifest.hashes[file.path.string()] = contentHash(file.bytes);
  layout.add({kManifestName, manifestText(manifest)});
}

} // namespace

Translation translateProgram(const Program &program, const TranslateOptions &options) {
  Translation translation;
  Report &report = translation.report;
  for (const fs::path &source : program.sources)
    if (source.extension() == ".asc")
      report.diagnostics.add("invalid-input", {source.string()}, "this file is Ascend C already");
  if (options.threadsOnly && !loadTarget(program.target).threads)
    report.diagnostics.add("usage", {}, "--lowering=simt needs a target with threads, such as --target 950");
  const std::optional<host::Rules> rules = host::loadRules(options.ruleFiles, report.diagnostics);
  if (report.diagnostics.hasErrors()) return translation;
  const auto edited = host::editProgram(program, *rules,
                                        {program.target, options.scalarOnly, options.demoteDouble, options.threadsOnly},
                                        {options.keepGoing, options.hasOtherCallers, options.overrideFolder}, report);
  if (!edited) return translation;

  Layout layout(program, *edited, options.inRoot.empty() ? rootFor(program, *edited) : normal(options.inRoot),
                translation);
  translation.root = layout.root();
  addSupportHeaders(edited->headers, layout);
  layout.add({"CMakeLists.txt", buildFileText(layout.built(), findNeeds(*edited))});
  addManifest(translation, layout);
  std::ranges::sort(translation.files, {}, &OutputFile::path);
  if (!report.diagnostics.hasErrors())
    report.verdict = Verdict::Translated;
  else if (!options.keepGoing)
    translation.files.clear();
  return translation;
}

} // namespace cu2asc
