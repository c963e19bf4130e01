#include "runtime/verify/Workspace.h"

#include <csignal>
#include <fstream>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;

bool hasChildren() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

std::vector<pid_t> listChildren() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const fs::path &folder : fs::directory_iterator("/proc", ignored)) {
    pid_t process = 0, parent = 0;
    if (llvm::StringRef(folder.filename().string()).getAsInteger(10, process)) continue;
    std::string status; // "process (name) state parent ..."
    std::getline(std::ifstream(folder / "stat"), status, '\0');
    llvm::StringRef fields = llvm::StringRef(status).rsplit(") ").second.substr(2);
    if (!fields.consumeInteger(10, parent) && parent == getpid()) children.push_back(process);
  }
  return children;
}

/// We adopt orphans, so each round brings up the next generation.
void endDescendants() {
  for (std::vector<pid_t> children; hasChildren() && !(children = listChildren()).empty();) {
    std::erase_if(children, [](pid_t child) { return kill(child, SIGKILL) != 0 && errno == EPERM; });
    if (children.empty()) return;
    for (const pid_t child : children) waitpid(child, nullptr, 0);
  }
}

sem_t interrupted;
std::atomic<int> received;

/// Other threads would go on starting programs and writing files. Only replacing the process stops them all at once,
/// so a shell removes the folder, and then dies of the signal in our place.
[[noreturn]] void leave(const fs::path &folder) {
  endDescendants();
  execl("/bin/sh", "sh", "-c", R"(command -p rm -rf -- "$0"; kill -"$1" $$)", folder.c_str(),
        std::to_string(received).c_str(), nullptr);
  _exit(128 + received);
}

} // namespace

Workspace::Workspace() {
  outerVariable_ = "TMPDIR=" + folder_.path().parent_path().string();
  setenv("TMPDIR", fs::absolute(folder_.path()).c_str(), /*replace=*/1);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // A handler may do little more than post a semaphore, so a thread does the work.
  sem_init(&interrupted, 0, 0);
  std::thread([folder = fs::absolute(folder_.path())] {
    while (sem_wait(&interrupted) != 0) continue;
    leave(folder);
  }).detach();
  const auto handler = [](int signal) {
    received = signal;
    sem_post(&interrupted);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM})
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
}

Workspace::~Workspace() {
  holdIfInterrupted();
  endDescendants();
}

void holdIfInterrupted() {
  while (received != 0) pause();
}

} // namespace cu2asc::verify
