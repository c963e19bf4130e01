/// Whole-file reads and writes, and scratch folders that clean up after themselves.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cu2asc {

/// The file's bytes, or nothing if it cannot be read.
std::optional<std::string> readFile(const std::filesystem::path &path);

/// Writes the bytes, making parent folders as needed.
[[nodiscard]] std::error_code writeFile(const std::filesystem::path &path, std::string_view bytes);

/// Absolute, and without `.` or `..`. Links are not followed.
std::filesystem::path normalPath(const std::filesystem::path &path);

/// The path from the absolute `folder` if it lies there, and else the absolute path.
std::filesystem::path fromFolder(const std::filesystem::path &folder, const std::filesystem::path &path);
std::filesystem::path fromWorkingFolder(const std::filesystem::path &path);

/// A fresh folder under the system's temporary folder, removed with everything in it on destruction.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const std::filesystem::path &path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path &relative) const { return path_ / relative; }

private:
  std::filesystem::path path_;
};

} // namespace cu2asc
