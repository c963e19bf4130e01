// LLVM's ExecuteAndWait cannot set a working folder, and limits memory only by address space.
#include "runtime/verify/Process.h"

#include "runtime/verify/Workspace.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <future>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int kCannotStart = 127;

std::vector<char *> pointersTo(const std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  for (const std::string &text : strings) pointers.push_back(const_cast<char *>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentOf(const Process &process) {
  std::vector<std::string> all = process.environment;
  for (char **entry = environ; *entry; ++entry) {
    const auto sameName = [&](llvm::StringRef set) {
      return set.split('=').first == llvm::StringRef(*entry).split('=').first;
    };
    if (std::ranges::none_of(process.environment, sameName)) all.emplace_back(*entry);
  }
  return all;
}

bool redirect(int stream, const fs::path &path, int flags) {
  return path.empty() || dup2(open(path.c_str(), flags | O_CLOEXEC, 0600), stream) == stream;
}

pid_t start(const Process &process) {
  const std::vector<std::string> environment = environmentOf(process);
  const std::vector<char *> variables = pointersTo(environment);
  const std::vector<char *> arguments = pointersTo(process.arguments);
  const fs::path executable = fs::absolute(process.executable);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child > 0) return child;
  // Other threads may hold locks, so nothing here allocates.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (const rlimit none{}; !process.output.empty()) setrlimit(RLIMIT_CORE, &none);
  constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC;
  if (redirect(STDIN_FILENO, process.input, O_RDONLY) && redirect(STDOUT_FILENO, process.output, kWrite) &&
      redirect(STDERR_FILENO, process.errors, kWrite) && (process.folder.empty() || chdir(process.folder.c_str()) == 0))
    execve(executable.c_str(), arguments.data(), variables.data());
  _exit(kCannotStart);
}

std::size_t residentBytes(pid_t child) {
  std::size_t reserved = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/" + std::to_string(child) + "/statm") >> reserved >> resident;
  return resident * getpagesize();
}

std::optional<Ending::Kind> brokenLimit(const Process &process, pid_t child) {
  const auto isTooLong = [](const fs::path &file) {
    std::error_code error;
    return fs::file_size(file, error) > kMostOutputBytes && !error;
  };
  const Limits &limits = process.limits;
  if (limits.deadline && Clock::now() > *limits.deadline) return Ending::OutOfTime;
  if (limits.memoryBytes && residentBytes(child) > *limits.memoryBytes) return Ending::OutOfMemory;
  if (isTooLong(process.output) || isTooLong(process.errors)) return Ending::TooMuchOutput;
  return std::nullopt;
}

} // namespace

std::string Ending::describe() const {
  switch (kind) {
  case Exited: return "exited with " + std::to_string(code);
  case Signalled: return llvm::formatv("was ended by signal {0} ({1})", code, strsignal(code));
  case OutOfTime: return "reached the time limit";
  case OutOfMemory: return "reached the memory limit";
  case TooMuchOutput: return llvm::formatv("printed more than {0} MiB", kMostOutputBytes >> 20);
  }
  return {};
}

Ending runProcess(const Process &process) {
  const pid_t child = start(process);
  // The child is reaped only afterwards, so that its id stays its own for as long as it may be signalled.
  auto ended = std::async(std::launch::async, [child] {
    siginfo_t info{};
    while (waitid(P_PID, child, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  });
  std::optional<Ending::Kind> broken;
  while (ended.wait_for(50ms) == std::future_status::timeout)
    if (!broken && (broken = brokenLimit(process, child))) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  holdIfInterrupted();
  if (broken) return {*broken};
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) return {Ending::OutOfTime}; // From `ulimit -S -t`.
  return WIFEXITED(status) ? Ending{Ending::Exited, WEXITSTATUS(status)} : Ending{Ending::Signalled, WTERMSIG(status)};
}

} // namespace cu2asc::verify
