/// Source places, and the reports that end a run.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

namespace cu2asc::sim {

/// The compiler driver emits one for each call into the library and each scalar access.
struct alignas(32) Site {
  const char *file;
  const Site *caller; ///< Where this code was inlined.
  uint32_t line, column;
};

/// The low half of a site's address, which is enough to find it again. The lowest five bits are free for flags.
using SiteId = uint32_t;

inline SiteId idOf(const Site *site) { return static_cast<SiteId>(reinterpret_cast<uintptr_t>(site)); }

extern "C" void cu2asc_register_sites(const Site *table, uint64_t count);

/// Null if there is none.
const Site *findSite(SiteId id);

/// Instrumented code stores the site here before it calls the library.
extern "C" __attribute__((tls_model("initial-exec"))) constinit thread_local const Site *cu2asc_site;

inline SiteId currentSite() { return idOf(cu2asc_site); }

struct Note {
  SiteId site;
  std::string text;
};

/// Reports a fault at the current site, naming the running core, and ends the program.
[[noreturn, gnu::cold]] void fail(const char *id, std::string message, const std::vector<Note> &notes = {});

/// As `fail`, at an earlier site.
[[noreturn, gnu::cold]] void failAt(SiteId site, const char *id, std::string message,
                                    const std::vector<Note> &notes = {});

template <class... Parts> [[gnu::cold, gnu::noinline]] std::string text(Parts... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

/// What the environment asks for.
struct Options {
  bool autoSync; ///< CU2ASC_AUTO_SYNC
  bool pedantic; ///< CU2ASC_PEDANTIC: also report what is only suspicious.
  bool
      hasOriginal; ///< The run is being compared with a CUDA original, which judges the program's own races and errors.
};

const Options &options();

} // namespace cu2asc::sim
