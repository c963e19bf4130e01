/// Runs another program under limits on time and memory.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cu2asc::verify {

using Clock = std::chrono::steady_clock;

struct Limits {
  std::optional<Clock::time_point> deadline;
  std::optional<std::size_t> memoryBytes; ///< Resident, since both sides reserve terabytes that they never touch.
};

inline constexpr std::size_t kMostOutputBytes = std::size_t{256} << 20;

/// An empty path leaves that part as it is in this process.
struct Process {
  std::filesystem::path executable;
  std::vector<std::string> arguments;   ///< Beginning with the name that the program sees as its own.
  std::vector<std::string> environment; ///< "NAME=value", on top of ours.
  std::filesystem::path folder;
  std::filesystem::path input, output, errors;
  Limits limits;
};

struct Ending {
  enum Kind { Exited, Signalled, OutOfTime, OutOfMemory, TooMuchOutput } kind = Exited;
  int code = 0; ///< The exit code or the signal.

  bool hitLimit() const { return kind != Exited && kind != Signalled; }
  /// Completes a sentence that begins with the program, such as "exited with 2".
  std::string describe() const;
};

/// The program does not outlive this process.
Ending runProcess(const Process &process);

} // namespace cu2asc::verify
