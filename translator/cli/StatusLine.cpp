#include "translator/cli/StatusLine.h"

#include "translator/report/Escape.h"

#include <iostream>
#include <unistd.h>

namespace cu2asc::cli {

bool isTerminal(int stream) {
  const char *kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

StatusLine::StatusLine(std::string subject) : subject_(std::move(subject)) {
  if (isTerminal(STDERR_FILENO)) drawer_ = std::thread([this] { draw(); });
}

StatusLine::~StatusLine() {
  std::unique_lock lock(mutex_);
  hasEnded_ = true;
  lock.unlock();
  ended_.notify_one();
  if (drawer_.joinable()) drawer_.join();
}

void StatusLine::setStage(std::string_view stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
}

void StatusLine::draw() {
  constexpr const char *kClear = "\r\033[K";
  constexpr std::size_t kMostSubjectBytes = 24; // A line that wraps cannot be cleared.
  std::unique_lock lock(mutex_);
  int seconds = 0;
  while (!ended_.wait_for(lock, std::chrono::seconds(1), [&] { return hasEnded_; }))
    std::cerr << kClear << forTerminal(subject_.substr(0, kMostSubjectBytes)) << ": " << stage_ << " (" << ++seconds
              << " s)";
  if (seconds > 0) std::cerr << kClear;
}

} // namespace cu2asc::cli
