/// What passes between the tool and a running program: settings on the way in, a journal of events on the way out.
#pragma once

#include "world/World.h"

#include <optional>
#include <set>
#include <string_view>
#include <variant>

namespace cu2asc::world {

/// Holds the encoded `Settings`. Without it a program runs by itself.
inline constexpr const char *kSettingsVariable = "CU2ASC_WORLD";

enum class Rounding { Nearest, Up, Down };

struct Settings {
  std::string journal;
  std::string store;   ///< A folder of memory contents, named by hash. With none, memory is not recorded.
  std::string overlay; ///< The folder that takes every file that the program writes. With one, clocks are scripted.
  std::string home;    ///< Where to look for a file that is not in the working folder.
  std::string plan;    ///< The reference's journal, which gives addresses and says what to record.
  bool replay = false; ///< After each launch, record its results and replace them with the plan's.
  std::vector<std::uint32_t> racyAllocations; ///< The plan's numbers for those that the original itself races on.

  std::uint64_t maxLaunches = 0; ///< Of each kernel; the rest are skipped. 0 for all.

  // For the reference only.
  bool recordFileReads = false;
  bool recordEachLaunch = false;
  bool reverseThreads = false;
  bool findGlobalRaces = false;
  bool spoilSharedMemory = false; ///< It starts as large numbers, not zeros.
  Rounding rounding = Rounding::Nearest;
};

/// What a byte of memory was last written as. The letters make a layout readable: "iiiiss__" is {int, short}.
enum class Tag : char {
  Unwritten = 0,
  FromHost = '.',
  Untyped = '?', ///< Written by a kernel as part of a block of bytes.
  Padding = '_',
  Int8 = 'b',
  Int16 = 's',
  Int32 = 'i',
  Int64 = 'l',
  UInt8 = 'B',
  UInt16 = 'S',
  UInt32 = 'I',
  UInt64 = 'L',
  Half = 'h',
  BFloat = 'g',
  Float = 'f',
  Double = 'd',
  Pointer = 'p',
};

/// An array within an allocation, as a kernel's parameter declares it. It reaches to the next view.
struct View {
  std::size_t offset = 0;
  std::string name;
  std::string layout; ///< A `Tag` for each byte of one element.
};

/// Stands for memory that no `allocate` gave, such as a `__device__` variable.
inline constexpr std::uint32_t kNoAllocation = UINT32_MAX;

struct AllocationEvent {
  std::uint32_t index = 0; ///< The plan's number for it, when there is a plan; then `kNoAllocation` if it has none.
  MemoryKind kind = MemoryKind::Device;
  std::uintptr_t address = 0;
  std::size_t size = 0;
  int thread = 0; ///< The system's number for the host thread, which grows in the order that threads start.
};

enum class Occasion {
  Copy,
  Synchronization,
  End, ///< The memory is freed, or the program exits.
  Launch,
};

/// The contents of `rows` runs of `bytes`, `pitch` apart.
struct Observation {
  Occasion occasion = Occasion::Copy;
  std::uint32_t allocation = kNoAllocation;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::size_t rows = 1;
  std::size_t pitch = 0;
  std::uint64_t launches = 0; ///< How many had run.
  std::string contents;       ///< A name in the store.

  // Only the reference knows these.
  std::string tags; ///< A name in the store, or the one `Tag` of every byte.
  std::vector<View> views;
  std::uint64_t writer = 0; ///< The launch that last wrote the memory, counting from 1; 0 for none.
};

/// Something about the whole run.
enum class Notice {
  DevicePrinted,
  StoreFull,
  WroteHostMemory, ///< A kernel wrote a managed variable or registered memory, which only the program's output shows.
  LaunchFailed,
};

/// A flaw in the original that may well be harmless, so it runs on.
struct Suspicion {
  Fault fault;
  std::uint32_t allocation = kNoAllocation;
};

struct SkippedLaunch {
  std::uint64_t attempt = 0; ///< Counts the launches that ran too.
  std::string kernel;
};

/// A file that the program read or looked for, on which its results may depend.
struct FileRead {
  std::string path;
};

using Event = std::variant<AllocationEvent, Observation, Launch, Fault, Notice, Suspicion, SkippedLaunch, FileRead>;

struct Journal {
  std::vector<AllocationEvent> allocations;
  std::vector<Observation> observations;
  std::vector<Launch> launches;
  std::optional<Fault> fault;
  std::set<Notice> notices;
  std::vector<Suspicion> suspicions;
  std::vector<SkippedLaunch> skippedLaunches;
  std::set<std::string> filesRead;

  bool has(Notice notice) const { return notices.contains(notice); }
};

std::string encode(const Settings &settings);
Settings decodeSettings(std::string_view text);

/// One line of a journal.
std::string encode(const Event &event);

/// Ignores a last line that was cut short. Throws if another is no event.
Journal decodeJournal(std::string_view text);

} // namespace cu2asc::world
