#include "world/Journal.h"

#include <nlohmann/json.hpp>

namespace cu2asc::world {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, journal, store, overlay, home, plan, replay, recordEachLaunch,
                                   racyAllocations, reverseThreads, findGlobalRaces, spoilSharedMemory, rounding,
                                   maxLaunches, recordFileReads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(View, offset, name, layout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AllocationEvent, index, kind, address, size, thread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, occasion, allocation, offset, bytes, rows, pitch, launches, contents,
                                   tags, views, writer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipeTime, pipe, microseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, cores, estimatedMicroseconds, launchMicroseconds, busy,
                                   laneLoopMicroseconds, localBytes, localCapacity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, id, message, fix, places)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspicion, fault, allocation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SkippedLaunch, attempt, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileRead, path)

namespace {

using nlohmann::json;

constexpr int kVersion = 1;

/// In the order of `Event`'s alternatives.
constexpr const char *kEventNames[] = {"allocation", "observation", "launch",  "fault",
                                       "notice",     "suspicion",   "skipped", "read"};

std::string dump(const json &value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

void add(Journal &journal, const std::string &name, const json &event) {
  if (name == "allocation") journal.allocations.push_back(event.get<AllocationEvent>());
  if (name == "observation") journal.observations.push_back(event.get<Observation>());
  if (name == "launch") journal.launches.push_back(event.get<Launch>());
  if (name == "fault") journal.fault = event.get<Fault>();
  if (name == "suspicion") journal.suspicions.push_back(event.get<Suspicion>());
  if (name == "skipped") journal.skippedLaunches.push_back(event.get<SkippedLaunch>());
  if (name == "read") journal.filesRead.insert(event.get<FileRead>().path);
  if (name == "notice") journal.notices.insert(event.get<Notice>());
}

} // namespace

std::string encode(const Settings &settings) {
  json encoded = settings;
  encoded["version"] = kVersion;
  return dump(encoded);
}

Settings decodeSettings(std::string_view text) {
  const json encoded = json::parse(text);
  if (encoded.at("version") != kVersion) throw std::runtime_error("the program was built by another cu2asc");
  return encoded.get<Settings>();
}

std::string encode(const Event &event) {
  json line;
  std::visit([&](const auto &value) { line[kEventNames[event.index()]] = value; }, event);
  return dump(line) + '\n';
}

Journal decodeJournal(std::string_view text) try {
  Journal journal;
  for (std::size_t end; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    const json line = json::parse(text.substr(0, end));
    if (!line.is_object() || line.size() != 1) throw std::runtime_error("a line of the journal is no event");
    add(journal, line.begin().key(), line.begin().value());
  }
  return journal;
} catch (const json::exception &error) {
  throw std::runtime_error(std::string("the journal is damaged: ") + error.what());
}

} // namespace cu2asc::world
