#include "runtime/verify/Cache.h"

#include "common/Files.h"

#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;

constexpr int kCacheVersion = 1;
constexpr std::uintmax_t kMostCacheBytes = std::uintmax_t{4} << 30;
constexpr const char *kIndexName = "run.json";
constexpr const char *kEntrySuffix = ".cu2asc-run";

std::string hashOf(std::string_view bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

/// Nothing for what may read otherwise each time, such as a device or a pipe.
std::optional<std::string> stateOf(llvm::StringRef path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path.str(), ignored);
  if (!fs::exists(status)) return "missing";
  if (fs::is_directory(status) || path == "/dev/null") return "present";
  if (!fs::is_regular_file(status) || path.starts_with("/proc/") || path.starts_with("/sys/")) return std::nullopt;
  const std::optional<std::string> bytes = readFile(path.str());
  return bytes ? hashOf(*bytes) : "unreadable";
}

/// Removes the runs that were used longest ago, and nothing that is not ours.
void trim(const fs::path &cache) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> entries;
  std::error_code ignored;
  for (const fs::path &entry : fs::directory_iterator(cache, ignored))
    if (entry.extension() == kEntrySuffix) entries.emplace(fs::last_write_time(entry, ignored), entry);
  std::uintmax_t bytes = 0;
  for (const fs::path &entry : llvm::make_second_range(entries)) {
    std::error_code error; // Another process may be removing it.
    for (fs::recursive_directory_iterator file(entry, error); !error && file != end(file); file.increment(error))
      if (const std::uintmax_t size = file->file_size(ignored); !ignored) bytes += size;
    if (bytes > kMostCacheBytes) fs::remove_all(entry, ignored);
  }
}

} // namespace

std::string whyNotCacheable(const reference::Built &built) {
  static const std::set<llvm::StringRef> kUnrecorded = {
      "dlopen",   "environ",  "execl",   "execlp",        "execv",   "execve",  "execvp",  "fork",  "fstatat",
      "getenv",   "glob",     "lstat",   "mkdtemp",       "mkstemp", "openat",  "opendir", "popen", "posix_spawn",
      "readlink", "realpath", "scandir", "secure_getenv", "socket",  "syscall", "system",  "tmpnam"};
  for (const llvm::StringRef name : built.symbols) {
    if (kUnrecorded.contains(name)) return "it uses '" + name.str() + "'";
    if (name.starts_with("_ZNSt10filesystem")) return "it uses std::filesystem";
  }
  return "";
}

std::optional<CacheIndex> parseCacheIndex(std::string_view text) try {
  const nlohmann::json json = nlohmann::json::parse(text);
  if (json.at("version") != kCacheVersion || !json.at("exit_code").is_number_integer()) return std::nullopt;
  const CacheIndex index{json.at("exit_code"), json.at("seconds"), json.at("inputs"), json.at("files")};
  for (const std::string &name : llvm::make_first_range(index.files))
    if (fs::path(name).is_absolute() || llvm::is_contained(fs::path(name), "..")) return std::nullopt;
  return index.seconds >= 0 && index.seconds < 1e8 && index.files.contains("journal") ? std::optional(index)
                                                                                      : std::nullopt;
} catch (const nlohmann::json::exception &) {
  return std::nullopt;
}

CachedRun::CachedRun(const fs::path &cache, const Process &process, world::Settings settings)
    : settings_(std::move(settings)) {
  std::vector<std::string> parts = {std::to_string(kCacheVersion),
                                    readFile(process.executable).value_or(""),
                                    readFile(process.input).value_or(""),
                                    fs::current_path(),
                                    settings_.home,
                                    std::to_string(settings_.maxLaunches),
                                    llvm::join(process.environment, "\n")};
  llvm::append_range(parts, process.arguments);
  entry_ = cache / (hashOf(llvm::join(llvm::map_range(parts, hashOf), "")) + kEntrySuffix);
}

std::optional<Recording> CachedRun::restore(const fs::path &folder) const {
  const std::optional<CacheIndex> index = parseCacheIndex(readFile(entry_ / kIndexName).value_or(""));
  if (!index) return std::nullopt;
  for (const auto &[path, state] : index->inputs)
    if (stateOf(path) != state) return std::nullopt;

  Recording run{{Ending::Exited, index->exitCode}, {}, settings_};
  run.settings.journal = folder / "journal";
  run.settings.overlay = folder / "files";
  for (const auto &[name, hash] : index->files) {
    const std::optional<std::string> bytes = readFile(entry_ / name);
    const fs::path to =
        name.starts_with("store/") ? fs::path(settings_.store) / fs::path(name).filename() : folder / name;
    if (!bytes || hashOf(*bytes) != hash || writeFile(to, *bytes)) return std::nullopt;
  }
  fs::create_directories(run.settings.overlay);
  fs::create_directories(run.settings.store);
  run.journal = world::decodeJournal(readFile(run.settings.journal).value_or(""));
  run.output = readFile(folder / "output").value_or("");
  run.errors = readFile(folder / "errors").value_or("");
  run.duration = std::chrono::milliseconds(std::llround(index->seconds * 1000));
  std::error_code ignored;
  fs::last_write_time(entry_, fs::file_time_type::clock::now(), ignored);
  return run;
}

std::string CachedRun::keep(const Recording &run) const {
  nlohmann::json inputs = nlohmann::json::object(), files = nlohmann::json::object();
  std::error_code ignored;
  for (const std::string &path : run.journal.filesRead) {
    const std::optional<std::string> state = stateOf(path);
    // The journal is JSON, in which a name that is not UTF-8 gets replacement characters.
    if (!state || path.find("\uFFFD") != std::string::npos) return "it reads " + path;
    if (fs::is_regular_file(path, ignored) && fs::last_write_time(path, ignored) > started_)
      return path + " changed while it ran";
    inputs[path] = *state;
  }

  llvm::SmallString<128> made;
  fs::create_directories(entry_.parent_path(), ignored);
  const fs::path pattern = fs::absolute(entry_.parent_path()) / (std::string("partial-%%%%%%%%") + kEntrySuffix);
  llvm::sys::fs::createUniquePath(pattern.string(), made, /*MakeAbsolute=*/false);
  const fs::path partial = made.str().str();
  try {
    const auto add = [&](const fs::path &from, const fs::path &under) {
      for (const fs::directory_entry &file : fs::recursive_directory_iterator(from)) {
        if (!file.is_regular_file()) continue;
        const fs::path name = under / file.path().lexically_relative(from);
        const std::string bytes = readFile(file).value();
        if (const std::error_code error = writeFile(partial / name, bytes)) throw std::system_error(error);
        files[name.string()] = hashOf(bytes);
      }
    };
    add(fs::path(run.settings.journal).parent_path(), {});
    add(run.settings.store, "store");
    const nlohmann::json index = {{"version", kCacheVersion},
                                  {"exit_code", run.ending.code},
                                  {"seconds", std::chrono::duration<double>(run.duration).count()},
                                  {"inputs", inputs},
                                  {"files", files}};
    if (const std::error_code error = writeFile(partial / kIndexName, index.dump())) throw std::system_error(error);
  } catch (const std::exception &error) {
    fs::remove_all(partial, ignored);
    return "cannot write to " + entry_.parent_path().string() + ": " + error.what();
  }
  fs::remove_all(entry_, ignored);
  fs::rename(partial, entry_, ignored); // It fails if another process has just kept the same run.
  fs::remove_all(partial, ignored);
  trim(entry_.parent_path());
  return "";
}

} // namespace cu2asc::verify
