/// Sends every file that a verified program writes to its overlay folder, under the file's absolute path.
///
/// The program reads the user's files where they are and sees its own writes, but changes nothing. This keeps honest
/// programs apart; it is no sandbox.
#include "Internal.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace cu2asc::world {
namespace {

namespace fs = std::filesystem;

enum class Use { Read, Update, Replace };

/// The standard library's file functions call the ones defined here, which must then step aside.
thread_local bool redirecting = false;

std::string overlayPath(const char *path, Use use) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  const fs::file_status status = fs::status(real, ignored);
  const bool special = std::string_view(path).starts_with("/dev/") || std::string_view(path).starts_with("/proc/");
  if (special || fs::is_other(status) || fs::is_directory(status)) return path;
  const fs::path copy = settings().overlay / real.relative_path();
  if (fs::exists(copy, ignored)) return copy;
  if (use == Use::Read) return path;
  if (fs::is_directory(real.parent_path(), ignored)) fs::create_directories(copy.parent_path(), ignored);
  if (use == Use::Update && fs::exists(status)) fs::copy_file(real, copy, ignored);
  return copy;
}

/// A program finds the files beside its source, wherever the tool was started.
std::string locate(const char *path, Use use) {
  std::string found = isScripted() ? overlayPath(path, use) : path;
  std::error_code ignored;
  if (use != Use::Read || settings().home.empty() || fs::exists(found, ignored)) return found;
  const fs::path beside = fs::path(settings().home) / path;
  if (settings().recordFileReads) record(FileRead{beside});
  return fs::exists(beside, ignored) ? beside.string() : found;
}

std::string redirect(const char *path, Use use) {
  if (redirecting || *path == '\0') return path;
  redirecting = true;
  const int error = errno;
  // Whether a file can be made depends on its folder.
  if (settings().recordFileReads) record(FileRead{fs::absolute(path).parent_path()});
  if (use != Use::Replace && settings().recordFileReads) record(FileRead{fs::absolute(path)});
  std::string result = locate(path, use);
  errno = error;
  redirecting = false;
  return result;
}

Use useOfMode(const char *mode) {
  if (mode[0] == 'w') return Use::Replace;
  return mode[0] == 'a' || std::strchr(mode, '+') ? Use::Update : Use::Read;
}

int openFile(const char *path, int flags, va_list rest) {
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const Use use = (flags & O_ACCMODE) == O_RDONLY && !creates ? Use::Read : Use::Update;
  return openat(AT_FDCWD, redirect(path, use).c_str(), flags, creates ? va_arg(rest, mode_t) : 0);
}

/// The overlay has no copy of a folder that was there before, so the folder itself would be moved or removed.
bool isUsersFolder(const std::string &redirected) {
  struct stat status{};
  return isScripted() && !redirecting && !redirected.starts_with(settings().overlay) &&
         fstatat(AT_FDCWD, redirected.c_str(), &status, 0) == 0 && S_ISDIR(status.st_mode);
}

template <class Function> Function *original(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

} // namespace

void linkFileOverlay() {}

} // namespace cu2asc::world

using namespace cu2asc::world;

// All are weak, so that a program may define its own.
extern "C" {

[[gnu::weak]] FILE *fopen(const char *path, const char *mode) {
  static auto *const next = original<decltype(fopen)>("fopen");
  return next(path ? redirect(path, useOfMode(mode)).c_str() : nullptr, mode);
}

[[gnu::weak]] FILE *freopen(const char *path, const char *mode, FILE *stream) {
  static auto *const next = original<decltype(freopen)>("freopen");
  return next(path ? redirect(path, useOfMode(mode)).c_str() : nullptr, mode, stream);
}

[[gnu::weak]] int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = openFile(path, flags, rest);
  va_end(rest);
  return file;
}

[[gnu::weak, gnu::alias("fopen")]] FILE *fopen64(const char *path, const char *mode);
[[gnu::weak, gnu::alias("open")]] int open64(const char *path, int flags, ...);

[[gnu::weak]] int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }

[[gnu::weak]] int mkdir(const char *path, mode_t mode) noexcept {
  return mkdirat(AT_FDCWD, redirect(path, Use::Replace).c_str(), mode);
}

[[gnu::weak]] int stat(const char *path, struct stat *status) noexcept {
  return fstatat(AT_FDCWD, redirect(path, Use::Read).c_str(), status, 0);
}

[[gnu::weak]] int access(const char *path, int mode) noexcept {
  return faccessat(AT_FDCWD, redirect(path, Use::Read).c_str(), mode, 0);
}

[[gnu::weak]] int rename(const char *from, const char *to) noexcept {
  const std::string source = redirect(from, Use::Update);
  const std::string target = redirect(to, Use::Replace);
  if (!isUsersFolder(source) && !isUsersFolder(target))
    return renameat(AT_FDCWD, source.c_str(), AT_FDCWD, target.c_str());
  errno = EACCES;
  return -1;
}

[[gnu::weak]] int truncate(const char *path, off_t size) noexcept {
  static auto *const next = original<decltype(truncate)>("truncate");
  return next(redirect(path, Use::Update).c_str(), size);
}

/// `std::filesystem::remove_all` comes here.
[[gnu::weak]] int unlinkat(int folder, const char *path, int flags) noexcept {
  static auto *const next = original<decltype(unlinkat)>("unlinkat");
  if (!isScripted() || redirecting) return next(folder, path, flags);
  std::error_code ignored;
  const fs::path start =
      folder == AT_FDCWD ? fs::path() : fs::read_symlink("/proc/self/fd/" + std::to_string(folder), ignored);
  const std::string named = start / path;
  if (fs::absolute(named).string().starts_with(settings().overlay)) return next(folder, path, flags);
  const std::string target = redirect(named.c_str(), Use::Update);
  return isUsersFolder(target) ? 0 : next(AT_FDCWD, target.c_str(), flags);
}

[[gnu::weak]] int unlink(const char *path) noexcept { return unlinkat(AT_FDCWD, path, 0); }

[[gnu::weak]] int rmdir(const char *path) noexcept { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }

[[gnu::weak]] int remove(const char *path) noexcept {
  const int result = unlink(path);
  return result != 0 && errno == EISDIR ? rmdir(path) : result;
}

} // extern "C"
