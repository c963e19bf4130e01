#include "common/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace cu2asc {
namespace fs = std::filesystem;

std::optional<std::string> readFile(const fs::path &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer) return std::nullopt;
  return (*buffer)->getBuffer().str();
}

std::error_code writeFile(const fs::path &path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) return error;
  llvm::raw_fd_ostream out(path.string(), error);
  if (error) return error;
  out << bytes;
  out.close();
  error = out.error();
  out.clear_error(); // The stream would abort on destruction.
  return error;
}

fs::path normalPath(const fs::path &path) { return fs::absolute(path).lexically_normal(); }

fs::path fromFolder(const fs::path &folder, const fs::path &path) {
  const fs::path absolute = normalPath(path), relative = absolute.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? absolute : relative;
}

fs::path fromWorkingFolder(const fs::path &path) { return fromFolder(fs::current_path(), path); }

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> made;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("cu2asc", made))
    throw fs::filesystem_error("cannot make a temporary folder", error);
  path_ = made.str().str();
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace cu2asc
