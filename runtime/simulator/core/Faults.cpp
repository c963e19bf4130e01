#include "core/Faults.h"

#include "core/Core.h"
#include "threads/Threads.h"
#include "world/Recorder.h"

#include <mutex>
#include <span>

namespace cu2asc::sim {
namespace {

constexpr size_t kMostCallers = 4;

struct SiteTables {
  std::mutex mutex;
  std::vector<std::span<const Site>> all;
};

SiteTables &siteTables() {
  static auto *const instance = new SiteTables;
  return *instance;
}

bool isSet(const char *variable) {
  const char *value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

void addPlaces(world::Fault &fault, const Site *site, std::string note) {
  for (size_t depth = 0; site != nullptr && depth <= kMostCallers; site = site->caller, ++depth)
    fault.places.push_back({site->file, site->line, site->column, depth == 0 ? note : "called from here"});
}

} // namespace

extern "C" {
constinit thread_local const Site *cu2asc_site = nullptr;

void cu2asc_register_sites(const Site *table, uint64_t count) {
  const std::scoped_lock lock(siteTables().mutex);
  siteTables().all.emplace_back(table, count);
}
}

const Site *findSite(SiteId id) {
  const std::scoped_lock lock(siteTables().mutex);
  for (const std::span<const Site> table : siteTables().all)
    if (const size_t index = (id - idOf(table.data())) / sizeof(Site); id >= sizeof(Site) && index < table.size())
      return &table[index];
  return nullptr;
}

void failAt(SiteId site, const char *id, std::string message, const std::vector<Note> &notes) {
  if (running != nullptr)
    message += text(", on ", nameOfRunningThread(), running->name(), " of kernel '", running->kernel, "'");
  world::Fault fault{id, std::move(message), fixFor(id)};
  addPlaces(fault, findSite(site), "");
  for (const Note &note : notes) addPlaces(fault, findSite(note.site), note.text);
  world::fail(fault);
}

void fail(const char *id, std::string message, const std::vector<Note> &notes) {
  failAt(currentSite(), id, std::move(message), notes);
}

const Options &options() {
  static const Options instance{isSet("CU2ASC_AUTO_SYNC"), isSet("CU2ASC_PEDANTIC"), world::plan() != nullptr};
  return instance;
}

} // namespace cu2asc::sim
