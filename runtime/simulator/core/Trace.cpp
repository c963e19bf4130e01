#include "core/Trace.h"

#include "core/Core.h"

#include <cmath>
#include <fcntl.h>
#include <set>
#include <unistd.h>

namespace cu2asc::sim {
namespace {

/// About 150 MB. Later launches appear without their instructions.
constexpr size_t kMostSlices = 1'000'000;

struct Slice {
  const char *name;
  const Site *site;
  uint64_t start, end;
  uint32_t slot;
  Pipe pipe;
};

std::string quoted(std::string_view raw) {
  std::string result = "\"";
  for (const char c : raw) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  }
  return result + '"';
}

class Timeline {
public:
  Timeline() {
    // `openat` is the one call that a verification does not redirect.
    const char *path = std::getenv("CU2ASC_TRACE");
    file_ = fdopen(openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), "w");
    if (file_ == nullptr) fail("simulator-limit", text("cannot write the trace file '", path, "'"));
    std::fputs(R"({"otherData":{"version":1,"times":"estimated"},"displayTimeUnit":"ns","traceEvents":[)"
               "\n"
               R"({"ph":"M","name":"process_name","pid":1,"args":{"name":"Launches"}})",
               file_);
  }

  void add(const Slice &slice) {
    if (written_ + pending_.size() < kMostSlices) pending_.push_back(slice);
  }

  void writeLaunch(const char *kernel, double fixed, double total) {
    writeSpan(kernel, 1, 1, now_, total, "");
    writeSpan("launch cost", 1, 1, now_, fixed, "");
    for (const Slice &slice : pending_) {
      const uint32_t process = slice.slot + 2, thread = process * 10 + slice.pipe;
      if (named_.insert(thread).second) nameTrack(slice, process, thread);
      const bool hasPlace = slice.site != nullptr && slice.pipe != kPipeS;
      writeSpan(slice.name, process, thread, now_ + fixed + static_cast<double>(slice.start) / target().megahertz,
                static_cast<double>(slice.end - slice.start) / target().megahertz,
                hasPlace ? "\"at\":" + quoted(slice.site->file + (':' + std::to_string(slice.site->line))) : "");
    }
    written_ += pending_.size();
    pending_.clear();
    now_ += total;
    constexpr std::string_view kEnding = "\n]}\n";
    std::fputs(kEnding.data(), file_);
    std::fflush(file_);
    std::fseek(file_, -static_cast<long>(kEnding.size()), SEEK_CUR);
  }

private:
  void writeSpan(const char *name, uint32_t process, uint32_t thread, double start, double length,
                 const std::string &arguments) {
    // Whole nanoseconds, so that rounding cannot make neighbours overlap.
    const auto from = static_cast<uint64_t>(std::llround(start * 1000)),
               to = static_cast<uint64_t>(std::llround((start + length) * 1000));
    std::fprintf(file_,
                 ",\n{\"ph\":\"X\",\"name\":%s,\"pid\":%u,\"tid\":%u,\"ts\":%lu.%03lu,\"dur\":%lu.%03lu,\"args\":{%s}}",
                 quoted(name).c_str(), process, thread, from / 1000, from % 1000, (to - from) / 1000,
                 (to - from) % 1000, arguments.c_str());
  }

  void nameTrack(const Slice &slice, uint32_t process, uint32_t thread) {
    const bool isCube = slice.slot >= target().vectorCores;
    std::fprintf(file_, ",\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%u,\"args\":{\"name\":\"%s core %u\"}}",
                 process, isCube ? "Cube" : "Vector", slice.slot - (isCube ? target().vectorCores : 0));
    std::fprintf(file_, ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":\"%s\"}}",
                 process, thread, nameOf(slice.pipe));
  }

  std::FILE *file_;
  std::vector<Slice> pending_;
  std::set<uint32_t> named_;
  size_t written_ = 0;
  double now_ = 0;
};

Timeline &timeline() {
  static auto *const instance = new Timeline;
  return *instance;
}

} // namespace

void traceInstruction(Pipe pipe, const char *name, uint64_t start, uint64_t end) {
  if (end > start)
    timeline().add({name, cu2asc_site, core().startCycle + start, core().startCycle + end, core().slot, pipe});
}

void traceLaunch(const char *kernel, double fixedMicroseconds, double microseconds) {
  timeline().writeLaunch(kernel, fixedMicroseconds, microseconds);
}

} // namespace cu2asc::sim
