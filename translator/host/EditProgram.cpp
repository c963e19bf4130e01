#include "translator/host/EditProgram.h"

#include "common/Files.h"
#include "runtime/cuda/Libraries.h"
#include "translator/frontend/Places.h"
#include "translator/host/Context.h"
#include "translator/host/EditNotes.h"
#include "translator/host/ExpandMacros.h"
#include "translator/host/InactiveBranches.h"
#include "translator/host/Includes.h"
#include "translator/host/Missing.h"
#include "translator/host/NameClashes.h"
#include "translator/host/Reachability.h"

#include <atomic>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace cu2asc::host {
namespace {

constexpr int kMaxMacroDepth = 8;
constexpr size_t kMaxAssumedMacros = 4;
/// Clang and the kernel importer recurse once for each operator of a long expression.
constexpr unsigned kStackBytes = 1U << 30;

/// Runs `work(0)` to `work(count - 1)` on threads with large stacks, and passes on an exception.
void inParallel(size_t count, llvm::function_ref<void(size_t)> work) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  std::vector<llvm::thread> threads;
  while (threads.size() < std::min<size_t>(count, llvm::hardware_concurrency().compute_thread_count()))
    threads.emplace_back(std::optional(kStackBytes), [&] {
      for (size_t index = next++; index < count; index = next++) {
        try {
          work(index);
        } catch (...) {
          failures[index] = std::current_exception();
        }
      }
    });
  for (llvm::thread &thread : threads) thread.join();
  for (const std::exception_ptr &failure : failures)
    if (failure) std::rethrow_exception(failure);
}

bool mentionsArchitecture(const ParsedUnit &parse) {
  return llvm::any_of(parse.log->files, [&](clang::FileID id) {
    return parse.ast->getSourceManager().getBufferData(id).contains("__CUDA_ARCH__");
  });
}

std::optional<Unit> readUnit(const std::filesystem::path &source, Program program, const std::string &assumedMacro,
                             const SourceOverrides &overrides, Diagnostics &diagnostics) {
  if (!assumedMacro.empty()) program.definitions.push_back(assumedMacro);
  std::optional<ParsedUnit> parse = parseUnit(source, program, sideOf(source), diagnostics, overrides);
  if (!parse) return std::nullopt;
  Unit unit{source, assumedMacro, std::move(*parse)};
  if (sideOf(source) != cuda::Side::Device || !mentionsArchitecture(unit.parse)) return unit;
  unit.hostParse = parseUnit(source, program, cuda::Side::Host, diagnostics, overrides);
  return unit.hostParse ? std::optional(std::move(unit)) : std::nullopt;
}

/// The program as Clang sees it.
struct Reading {
  std::deque<Unit> units;
  Sources sources;
  Facts facts;
  std::vector<std::filesystem::path> librarySources;

  std::deque<Unit> earlier; ///< Of the last reading, where their files have not changed since.

  Reading(const SourceOverrides &overrides, std::deque<Unit> unchanged)
      : sources(overrides), earlier(std::move(unchanged)) {}

  /// Adds each unit that parses.
  void read(llvm::ArrayRef<std::filesystem::path> paths, const Program &program, const std::string &assumedMacro,
            const SourceOverrides &overrides, Diagnostics &diagnostics) {
    std::vector<std::optional<Unit>> parsed(paths.size());
    std::vector<Diagnostics> found(paths.size());
    for (const auto [path, unit] : llvm::zip(paths, parsed))
      for (Unit &known : earlier)
        if (known.parse.ast && known.source == path && known.assumedMacro == assumedMacro) unit = std::move(known);
    inParallel(paths.size(), [&](size_t index) {
      if (!parsed[index]) parsed[index] = readUnit(paths[index], program, assumedMacro, overrides, found[index]);
    });
    for (const auto [unit, errors] : llvm::zip(parsed, found)) {
      diagnostics.append(errors);
      if (!unit) continue;
      const Unit &added = units.emplace_back(std::move(*unit));
      sources.add(added.parse);
      if (added.hostParse) sources.add(*added.hostParse);
    }
  }

  bool callsWithoutDefining(const std::string &name) const {
    return llvm::any_of(units, [&](const Unit &unit) {
      clang::ASTContext &ast = unit.hostView().ast->getASTContext();
      return llvm::any_of(ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name)), [](const clang::Decl *found) {
        return found->isReferenced() && !found->hasBody() && isInOurLibraries(*found->getCanonicalDecl());
      });
    });
  }
};

/// Takes the units that would parse as they did. With PyTorch's headers, each parse saved is many seconds.
std::deque<Unit> takeUnchanged(Reading &reading, const SourceOverrides &before, const SourceOverrides &after) {
  const auto isChanged = [&](const ParsedUnit &parse) {
    return llvm::any_of(parse.log->files, [&](clang::FileID id) {
      const clang::FileEntryRef file = *parse.ast->getSourceManager().getFileEntryRefForID(id);
      const std::filesystem::path path = std::filesystem::weakly_canonical(file.getName().str());
      return after.contains(path) && (!before.contains(path) || before.at(path) != after.at(path));
    });
  };
  std::deque<Unit> unchanged;
  for (Unit &unit : reading.units)
    if (!isChanged(unit.parse) && !isChanged(unit.hostView())) unchanged.push_back(std::move(unit));
  return unchanged;
}

std::unique_ptr<Reading> readProgram(const Program &program, const Rules &rules, const SourceOverrides &overrides,
                                     std::deque<Unit> unchanged, Diagnostics &diagnostics) {
  std::vector<std::filesystem::path> cudaSources, plainSources;
  for (const std::filesystem::path &path : program.sources)
    (sideOf(path) == cuda::Side::Device ? cudaSources : plainSources).push_back(path);
  auto reading = std::make_unique<Reading>(overrides, std::move(unchanged));
  Diagnostics errors;
  reading->read(llvm::to_vector(llvm::concat<std::filesystem::path>(cudaSources, plainSources)), program, "", overrides,
                errors);
  reading->librarySources =
      cuda::librarySourcesFor(program, [&](const std::string &name) { return reading->callsWithoutDefining(name); });
  reading->read(reading->librarySources, program, "", overrides, errors);
  for (const Diagnostic &error : errors.all()) diagnostics.add(explainMissing(error, program, rules));
  if (reading->units.empty()) return nullptr;

  for (const auto [index, macro] : llvm::enumerate(macrosThatHideKernels(reading->sources))) {
    Diagnostics ignored; // The branch then stays inactive, and gets its warning.
    if (index < kMaxAssumedMacros) reading->read(cudaSources, program, macro, overrides, ignored);
  }
  addInactiveIncludes(reading->sources, program);
  for (const Unit &unit : reading->units) {
    collectFacts(unit, unit.parse, reading->sources, rules, program.target, reading->facts);
    if (unit.hostParse) collectFacts(unit, *unit.hostParse, reading->sources, rules, program.target, reading->facts);
  }
  addInactiveNames(reading->sources, rules, reading->facts);
  markReachable(reading->facts, reading->sources);
  return reading;
}

EditedProgram edit(Context &context) {
  EditNotes notes(context);
  replaceKernels(context); // First: pins go in before what they stand next to is removed.
  notes.attributeTo("kernel");
  settleFunctions(context);
  notes.attributeTo("device function");
  editDeclarations(context);
  notes.attributeTo("declaration");
  guardInactiveBranches(context);
  notes.attributeTo("inactive branch");
  retargetTorch(context);
  notes.attributeTo("PyTorch device");
  rewriteLaunches(context);
  notes.attributeTo("launch");
  rewriteNames(context); // After the others, since a rewritten call takes its arguments as they are by then.
  notes.attributeToNames();
  rewriteIncludes(context);
  notes.attributeTo("include");

  EditedProgram edited{.overrides = context.overrides, .headers = {"cu2asc/runtime.h"}};
  for (const std::string &definition : context.program.definitions)
    edited.definitions.push_back(renameIn(definition, context, edited.headers));
  for (const std::string &name : context.facts.cudaNames) renameIn(name, context, edited.headers);
  for (const Function &function : llvm::make_second_range(context.facts.functions))
    edited.hasMain |= function.declaration->isMain();
  for (const Unit &unit : context.units) {
    if (!unit.assumedMacro.empty()) continue;
    for (const PreprocessorLog::Inclusion &inclusion : unit.hostView().log->inclusions) {
      if (inclusion.isSystem)
        edited.systemHeaders.insert(std::filesystem::path(inclusion.path).filename().string());
      else
        edited.searchedFolders.insert(std::filesystem::weakly_canonical(inclusion.searchedFolder));
    }
  }
  for (const SourceFile &file : context.sources.files) {
    const std::string bytes = file.edits.text({0, static_cast<unsigned>(file.text.size())});
    for (const std::filesystem::path &name : file.names)
      edited.files.push_back({name, outputName(name), bytes, !file.edits.empty(),
                              file.isActive.empty() || llvm::is_contained(file.isActive, true), file.provenance});
    edited.headers.insert(file.headers.begin(), file.headers.end());
  }
  return edited;
}

/// A source that Clang rejects goes into the output as it is, under a line that stops its build.
void addUnreadSources(const Program &program, const Reading &reading, EditedProgram &edited) {
  for (const std::filesystem::path &source : program.sources) {
    if (llvm::any_of(reading.units, [&](const Unit &unit) { return unit.source == source; })) continue;
    const std::filesystem::path name = normalPath(source);
    edited.files.push_back({name, outputName(name),
                            "#error \"cu2asc: this file was not translated\"\n" + readFile(source).value_or(""), true,
                            true});
  }
}

/// What Clang itself refused, unless it is in a kernel that was replaced by hand.
void addParseRefusals(const Context &context) {
  for (const Unit &unit : context.units)
    for (const Diagnostic &refusal : unit.assumedMacro.empty() ? unit.parse.refusals : std::vector<Diagnostic>())
      if (llvm::none_of(context.overrides, [&](const Override &override) {
            return override.kernelBegin <= refusal.place && refusal.place < override.kernelEnd;
          }))
        context.report.diagnostics.add(refusal);
}

std::optional<EditedProgram> readAndEdit(const Program &program, const Rules &rules, const KernelOptions &options,
                                         const EditOptions &editing, Report &report) {
  SourceOverrides overrides;
  std::deque<Unit> unchanged;
  for (int depth = 0;; ++depth) {
    const std::unique_ptr<Reading> reading =
        readProgram(program, rules, overrides, std::exchange(unchanged, {}), report.diagnostics);
    if (!reading || (report.diagnostics.hasErrors() && !editing.keepGoing)) return std::nullopt;
    const SourceOverrides before = overrides;
    const bool renamed = depth == 0 && renameClashes(reading->facts, reading->sources, overrides, report.diagnostics);
    const std::vector<Span> uses = renamed ? std::vector<Span>() : macroUsesInTheWay(reading->facts);
    const std::vector<Span> stuck =
        depth < kMaxMacroDepth ? expandMacros(uses, reading->units, reading->sources, overrides) : uses;
    for (const Span &use : stuck)
      report.diagnostics.add("host-construct", use.start().place(),
                             "this macro writes device code, and cannot be expanded in place");
    if (!stuck.empty()) return std::nullopt;
    if (renamed || !uses.empty()) {
      unchanged = takeUnchanged(*reading, before, overrides);
      continue;
    }
    Context context{program, rules, options, reading->units, reading->sources, reading->facts, report, editing};
    EditedProgram edited = edit(context);
    addParseRefusals(context);
    edited.librarySources = reading->librarySources;
    addUnreadSources(program, *reading, edited);
    return edited;
  }
}

} // namespace

std::optional<EditedProgram> editProgram(const Program &program, const Rules &rules, const KernelOptions &options,
                                         const EditOptions &editing, Report &report) {
  std::optional<EditedProgram> edited;
  inParallel(1, [&](size_t) { edited = readAndEdit(program, rules, options, editing, report); });
  return edited;
}

} // namespace cu2asc::host
