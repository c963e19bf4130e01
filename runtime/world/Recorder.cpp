/// Writes the journal and the store, and follows the plan.
///
/// Files are opened with `openat`, which FileOverlay.cpp leaves alone.
#include "Internal.h"

#define XXH_INLINE_ALL
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <sys/syscall.h>
#include <unistd.h>
#include <xxhash.h>

namespace cu2asc::world {
namespace {

constexpr std::size_t kStoreLimit = std::size_t{2} << 30;

bool writeAll(int file, std::span<const std::byte> bytes) {
  for (ssize_t written; !bytes.empty(); bytes = bytes.subspan(written))
    if ((written = write(file, bytes.data(), bytes.size())) <= 0) return false;
  return true;
}

std::string readAll(const std::string &path) {
  std::string text;
  const int file = openat(AT_FDCWD, path.c_str(), O_RDONLY | O_CLOEXEC);
  char chunk[1 << 16];
  for (ssize_t got; (got = read(file, chunk, sizeof chunk)) > 0;) text.append(chunk, got);
  close(file);
  return text;
}

/// Gives the name under which the store holds the bytes. Most of a translation's results are there already. Once it
/// is full, the names alone can still show that two results are the same.
std::string store(std::span<const std::byte> bytes) {
  static std::atomic<std::size_t> stored;
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  char name[33];
  std::snprintf(name, sizeof name, "%016lx%016lx", hash.high64, hash.low64);
  const std::string path = settings().store + '/' + name;
  const int file = openat(AT_FDCWD, path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0 && errno == EEXIST) return name;
  const bool kept = file >= 0 && (stored += bytes.size()) <= kStoreLimit && writeAll(file, bytes);
  close(file);
  if (!kept) {
    syscall(SYS_unlinkat, AT_FDCWD, path.c_str(), 0); // Past the file overlay.
    record(Notice::StoreFull);
  }
  return name;
}

/// The observation's rows, end to end. They are gathered in `scratch` if they lie apart.
std::span<const std::byte> packRows(const Observation &shape, const std::byte *start, std::vector<std::byte> &scratch) {
  if (shape.rows == 1 || shape.pitch == shape.bytes) return {start, shape.bytes * shape.rows};
  scratch.resize(shape.bytes * shape.rows);
  for (std::size_t row = 0; row < shape.rows; ++row)
    std::memcpy(&scratch[row * shape.bytes], start + row * shape.pitch, shape.bytes);
  return scratch;
}

void observeWhole(Occasion occasion, const Allocation &allocation) {
  observe({.occasion = occasion, .allocation = journalIndex(allocation), .bytes = allocation.size}, allocation.base,
          nullptr);
}

/// What the plan observed, and so what this run has to observe too.
struct Agenda {
  std::set<std::uint32_t> atSynchronization;
  std::set<std::uint32_t> atEnd;
  std::multimap<std::uint64_t, const Observation *> afterLaunch;
};

const Agenda &agenda() {
  static const Agenda *const instance = [] {
    auto *made = new Agenda;
    if (!plan()) return made;
    for (const Observation &planned : plan()->observations) {
      if (planned.occasion == Occasion::Synchronization) made->atSynchronization.insert(planned.allocation);
      if (planned.occasion == Occasion::End) made->atEnd.insert(planned.allocation);
      if (planned.occasion == Occasion::Launch) made->afterLaunch.emplace(planned.launches, &planned);
    }
    return made;
  }();
  return *instance;
}

void replay(std::uint64_t launch) {
  const auto [first, last] = agenda().afterLaunch.equal_range(launch);
  for (auto entry = first; entry != last; ++entry) {
    const Allocation *allocation = plannedAllocation(entry->second->allocation);
    if (!allocation) continue;
    observeWhole(Occasion::Launch, *allocation);
    const std::string contents = readAll(settings().store + '/' + entry->second->contents);
    std::memcpy(allocation->base, contents.data(), std::min(contents.size(), allocation->size));
  }
}

void print(const Fault &fault) {
  const auto where = [](const Place &place) {
    return place.file + ':' + std::to_string(place.line) + ':' + std::to_string(place.column);
  };
  std::fprintf(stderr, "%s: error: %s [%s]\n", fault.places.empty() ? "cu2asc" : where(fault.places[0]).c_str(),
               fault.message.c_str(), fault.id.c_str());
  for (std::size_t i = 1; i < fault.places.size(); ++i)
    std::fprintf(stderr, "%s: note: %s\n", where(fault.places[i]).c_str(), fault.places[i].note.c_str());
  if (!fault.fix.empty()) std::fprintf(stderr, "  fix: %s\n", fault.fix.c_str());
}

std::atomic<std::uint64_t> launches;

/// Runs after static destructors, which may still free memory.
[[gnu::destructor]] void observeWhatIsLeft() {
  for (const std::uint32_t index : agenda().atEnd)
    if (const Allocation *allocation = plannedAllocation(index)) observeWhole(Occasion::End, *allocation);
}

} // namespace

const Settings &settings() {
  static const Settings *const instance = [] {
    linkClocks();
    linkFileOverlay();
    const char *encoded = std::getenv(kSettingsVariable);
    return new Settings(encoded ? decodeSettings(encoded) : Settings{});
  }();
  return *instance;
}

bool isScripted() { return !settings().overlay.empty(); }

int deviceCount() {
  const char *given = std::getenv(kDevicesVariable);
  return given ? static_cast<int>(std::clamp<long>(std::strtol(given, nullptr, 10), 1, kMostDevices)) : 1;
}

const Journal *plan() {
  static const Journal *const instance =
      settings().plan.empty() ? nullptr : new Journal(decodeJournal(readAll(settings().plan)));
  return instance;
}

void record(const Event &event) {
  if (settings().journal.empty()) return;
  static const int file = openat(AT_FDCWD, settings().journal.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  // One unbuffered write a line, so that the journal survives a crash and threads need no lock.
  const std::string line = encode(event);
  writeAll(file, std::as_bytes(std::span(line)));
}

void observe(Observation observation, const std::byte *start, const Tag *tags) {
  if (settings().store.empty() || observation.bytes * observation.rows == 0) return;
  std::vector<std::byte> scratch;
  observation.launches = launches;
  observation.contents = store(packRows(observation, start, scratch));
  if (tags) {
    const std::span packed = packRows(observation, reinterpret_cast<const std::byte *>(tags), scratch);
    const bool uniform = std::memcmp(packed.data(), packed.data() + 1, packed.size() - 1) == 0;
    observation.tags = uniform ? std::string(1, static_cast<char>(packed[0])) : store(packed);
  }
  record(std::move(observation));
}

std::uint64_t launchCount() { return launches; }

bool originalRacesOn(const void *address) {
  const Allocation *allocation = findAllocation(address);
  return allocation && std::ranges::count(settings().racyAllocations, journalIndex(*allocation)) != 0;
}

void observeCopyToHost(const void *source, std::size_t bytes, std::size_t rows, std::size_t pitch) {
  const auto *start = static_cast<const std::byte *>(source);
  Observation observation{.occasion = Occasion::Copy, .bytes = bytes, .rows = rows, .pitch = pitch};
  if (const Allocation *allocation = findAllocation(source)) {
    observation.allocation = journalIndex(*allocation);
    observation.offset = start - allocation->base;
  }
  observe(std::move(observation), start, nullptr);
}

void observeSynchronization() {
  if (launches == 0) return;
  for (const std::uint32_t index : agenda().atSynchronization)
    if (const Allocation *allocation = plannedAllocation(index)) observeWhole(Occasion::Synchronization, *allocation);
}

void observeEnd(const Allocation &allocation) {
  if (agenda().atEnd.contains(journalIndex(allocation))) observeWhole(Occasion::End, allocation);
}

void recordLaunch(const Launch &launch) {
  record(launch);
  // For a module in a Python process, where no tool is there to report.
  if (const char *path = std::getenv("CU2ASC_LAUNCH_LOG"); path && launch.cores != 0 && settings().journal.empty())
    std::ofstream(path, std::ios::app) << launch.kernel << ' ' << launch.cores << ' ' << launch.estimatedMicroseconds
                                       << ' ' << launch.launchMicroseconds << '\n';
  const std::uint64_t number = ++launches;
  if (settings().replay) replay(number);
}

void fail(const Fault &fault) {
  static std::mutex firstFaultOnly;
  firstFaultOnly.lock();
  std::fflush(nullptr);
  if (settings().journal.empty())
    print(fault);
  else
    record(fault);
  _exit(1);
}

} // namespace cu2asc::world
