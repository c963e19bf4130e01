#include "core/Backtrace.h"

#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cu2asc::sim {
namespace {

constexpr int kMostFrames = 24;

/// The interrupted frames, each as the symboliser wants it: a file and an address in it.
std::vector<std::string> interruptedFrames() {
  void *frames[kMostFrames];
  const int count = backtrace(frames, kMostFrames);
  std::vector<std::string> places;
  const link_map *own = nullptr;
  bool isPastHandler = false;
  for (int i = 0; i < count; ++i) {
    Dl_info info;
    link_map *object = nullptr;
    if (dladdr1(frames[i], &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) == 0) continue;
    if (i == 0) own = object;
    if (!isPastHandler) {
      isPastHandler = object != own; // This frame is the C library's return from the signal.
      continue;
    }
    // The first address is the access itself, and the others are just after a call.
    const uintptr_t address = reinterpret_cast<uintptr_t>(frames[i]) - object->l_addr - !places.empty();
    const std::string file = *object->l_name != '\0' ? object->l_name : text("/proc/", getpid(), "/exe");
    places.push_back(text('"', file, "\" 0x", std::hex, address));
  }
  return places;
}

/// Empty if the command cannot run.
std::string outputOf(std::vector<std::string> command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return "";
  std::vector<char *> words;
  for (std::string &word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  char *noVariables[] = {nullptr}; // With DEBUGINFOD_URLS it would ask a server.
  pid_t child;
  const bool started = posix_spawn(&child, words[0], &actions, nullptr, words.data(), noVariables) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  char chunk[4096];
  for (ssize_t bytes; (bytes = read(ends[0], chunk, sizeof chunk)) > 0;) output.append(chunk, bytes);
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return output;
}

bool isProgramSource(const std::string &file) {
  return file.starts_with('/') && !file.starts_with("/usr/") &&
         file.find("/runtime/simulator/include/") == std::string::npos && access(file.c_str(), R_OK) == 0;
}

} // namespace

SiteId interruptedSite() {
  std::vector<std::string> command = interruptedFrames();
  command.insert(command.begin(), {CU2ASC_SYMBOLIZER, "--functions=none", "--debug-file-directory=/dev/null"});
  std::istringstream lines(outputOf(std::move(command)));
  for (std::string place; std::getline(lines, place);) {
    const size_t end = place.rfind(':', place.rfind(':') - 1);
    uint32_t line = 0, column = 0;
    if (end == std::string::npos || std::sscanf(&place[end], ":%u:%u", &line, &column) != 2 || line == 0) continue;
    place.resize(end);
    if (!isProgramSource(place)) continue;
    const auto *site = new Site{strdup(place.c_str()), nullptr, line, column};
    cu2asc_register_sites(site, 1);
    return idOf(site);
  }
  return 0;
}

} // namespace cu2asc::sim
