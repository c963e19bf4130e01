/// Shows on a terminal that long work is going on. In a pipe, and for short work, it prints nothing.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace cu2asc::cli {

bool isTerminal(int stream);

/// Destroy it before printing anything else: that clears the line.
class StatusLine {
public:
  explicit StatusLine(std::string subject);
  ~StatusLine();

  void setStage(std::string_view stage);

private:
  void draw();

  std::mutex mutex_;
  std::condition_variable ended_;
  bool hasEnded_ = false;
  std::string subject_, stage_ = "translating";
  std::thread drawer_;
};

} // namespace cu2asc::cli
