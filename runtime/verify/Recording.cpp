#include "runtime/verify/Recording.h"

#include "common/Files.h"

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;

double busyTime(const world::Launch &launch, std::string_view pipe) {
  const auto found = std::ranges::find(launch.busy, pipe, &world::PipeTime::pipe);
  return found == launch.busy.end() ? 0 : found->microseconds;
}

/// The launches of one entry, added up.
struct EntryTotal {
  KernelRun run;
  double scalarMicroseconds = 0;
  double laneLoopMicroseconds = 0;
  bool usedCube = false, usedThreads = false;

  void add(const world::Launch &launch) {
    ++run.launches;
    run.cores = std::max(run.cores, launch.cores);
    run.estimatedMicroseconds += launch.estimatedMicroseconds;
    run.launchMicroseconds += launch.launchMicroseconds;
    run.localBytes = std::max(run.localBytes, launch.localBytes);
    run.localCapacity = launch.localCapacity;
    scalarMicroseconds += busyTime(launch, "S");
    laneLoopMicroseconds += launch.laneLoopMicroseconds;
    usedCube |= busyTime(launch, "M") > 0;
    usedThreads |= busyTime(launch, "SIMT") > 0;
  }

  bool isMostly(double microseconds) const {
    return 2 * microseconds >= run.estimatedMicroseconds - run.launchMicroseconds;
  }
};

Lowering loweringThatRan(const KernelReport &kernel, const std::string &entry, const EntryTotal &total) {
  const auto variant = std::ranges::find(kernel.variants, entry, &KernelVariant::entry);
  if (variant == kernel.variants.end() || kernel.isHandWritten) {
    if (total.usedCube) return Lowering::Cube;
    if (total.usedThreads) return Lowering::Simt;
    return total.isMostly(total.scalarMicroseconds) ? Lowering::Scalar : Lowering::Vector;
  }
  return variant->lowering == Lowering::Mixed && total.isMostly(total.laneLoopMicroseconds) ? Lowering::Scalar
                                                                                            : variant->lowering;
}

} // namespace

Recording recordJournal(Process process, const fs::path &folder, world::Settings settings) {
  fs::create_directories(folder);
  settings.journal = folder / "journal";
  process.environment.push_back(std::string(world::kSettingsVariable) + '=' + world::encode(settings));
  const Clock::time_point start = Clock::now();
  const Ending ending = runProcess(process);
  const Clock::duration duration = Clock::now() - start;
  return {ending, world::decodeJournal(readFile(settings.journal).value_or("")), settings, {}, {}, duration};
}

Recording recordEverything(Process process, const fs::path &folder, world::Settings settings) {
  settings.overlay = folder / "files";
  fs::create_directories(settings.overlay);
  fs::create_directories(settings.store);
  process.output = folder / "output";
  process.errors = folder / "errors";
  // Makes malloc give zeroes. Programs copy memory that they never set, and the two sides' heaps differ.
  process.environment.emplace_back("MALLOC_PERTURB_=255");
  Recording recording = recordJournal(process, folder, std::move(settings));
  if (recording.ending.hitLimit()) return recording;
  recording.output = readFile(process.output).value_or("");
  recording.errors = readFile(process.errors).value_or("");
  return recording;
}

Diagnostic toDiagnostic(const world::Fault &fault) {
  Diagnostic diagnostic{fault.id, {}, fault.message};
  for (const auto [index, place] : llvm::enumerate(fault.places)) {
    const SourcePlace at{place.file, place.line, place.column};
    if (index == 0)
      diagnostic.place = at;
    else
      diagnostic.related.push_back({at, place.note});
  }
  return diagnostic;
}

const KernelReport *kernelOfEntry(const std::vector<KernelReport> &kernels, const std::string &entry) {
  auto found = std::ranges::find_if(kernels, [&](const KernelReport &kernel) {
    return std::ranges::count(kernel.variants, entry, &KernelVariant::entry) != 0;
  });
  if (found == kernels.end()) found = std::ranges::find(kernels, entry, &KernelReport::name);
  return found == kernels.end() ? nullptr : &*found;
}

void addLaunches(std::vector<KernelReport> &kernels, const std::vector<world::Launch> &launches) {
  std::map<std::string, EntryTotal> totals;
  for (const world::Launch &launch : launches) totals[launch.kernel].add(launch);
  for (const auto &[entry, total] : totals) {
    const KernelReport *known = kernelOfEntry(kernels, entry);
    KernelReport &kernel = known ? kernels[known - kernels.data()] : kernels.emplace_back(KernelReport{entry});
    const Lowering lowering = loweringThatRan(kernel, entry, total);
    kernel.lowering = kernel.run ? std::min(kernel.lowering, lowering) : lowering;
    KernelRun &run = kernel.run ? *kernel.run : kernel.run.emplace();
    run.launches += total.run.launches;
    run.cores = std::max(run.cores, total.run.cores);
    run.estimatedMicroseconds += total.run.estimatedMicroseconds;
    run.launchMicroseconds += total.run.launchMicroseconds;
    run.localBytes = std::max(run.localBytes, total.run.localBytes);
    run.localCapacity = total.run.localCapacity;
  }
}

} // namespace cu2asc::verify
