/// One run of a built program in the shared world, and all that it left behind.
#pragma once

#include "common/Report.h"
#include "runtime/verify/Process.h"
#include "world/Journal.h"

namespace cu2asc::verify {

struct Recording {
  Ending ending;
  world::Journal journal;
  world::Settings settings; ///< Says where its journal, memory contents and written files are.
  std::string output, errors;
  Clock::duration duration{};

  bool finished() const { return ending.kind == Ending::Exited && !journal.fault; }
};

/// Runs the process with a journal in `folder`, and its own output.
Recording recordJournal(Process process, const std::filesystem::path &folder, world::Settings settings = {});

/// Runs the process with scripted clocks, and with its output and the files that it writes kept in `folder`.
Recording recordEverything(Process process, const std::filesystem::path &folder, world::Settings settings);

Diagnostic toDiagnostic(const world::Fault &fault);

/// The kernel that the simulator knows by this entry, or null.
const KernelReport *kernelOfEntry(const std::vector<KernelReport> &kernels, const std::string &entry);

/// Adds up each kernel's launches, and sets its lowering to the slowest that ran. An entry that is no variant of any
/// kernel, as in hand-written code, becomes a kernel of its own.
void addLaunches(std::vector<KernelReport> &kernels, const std::vector<world::Launch> &launches);

} // namespace cu2asc::verify
