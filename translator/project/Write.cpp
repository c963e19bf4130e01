// Writes a translation so that a failure leaves the folder as it was.
#include "common/Files.h"
#include "translator/project/Inputs.h"
#include "translator/project/Manifest.h"
#include "translator/project/Translate.h"

#include <llvm/Support/FileSystem.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

/// Changes to a folder, undone on destruction unless they were kept.
class Transaction {
public:
  explicit Transaction(const fs::path &folder) {
    makeFolders(folder);
    llvm::SmallString<128> made;
    if (const std::error_code error =
            llvm::sys::fs::createUniqueDirectory((fs::absolute(folder) / ".cu2asc").string(), made)) {
      undo();
      throw fs::filesystem_error("cannot write", folder, error);
    }
    staging_ = made.str().str();
  }

  Transaction(const Transaction &) = delete;
  ~Transaction() { undo(); }

  void write(const fs::path &path, std::string_view bytes) {
    const fs::path staged = staging_ / "next";
    if (const std::error_code error = writeFile(staged, bytes)) throw fs::filesystem_error("cannot write", path, error);
    makeFolders(path.parent_path());
    remove(path);
    move(staged, path);
  }

  void remove(const fs::path &path) {
    if (fs::exists(fs::symlink_status(path))) move(path, staging_ / std::to_string(moves_.size()));
  }

  void keep() {
    moves_.clear();
    madeFolders_.clear();
  }

private:
  void move(const fs::path &from, const fs::path &to) {
    fs::rename(from, to);
    moves_.emplace_back(from, to);
  }

  void makeFolders(const fs::path &folder) {
    if (folder.empty() || fs::is_directory(folder)) return;
    makeFolders(folder.parent_path());
    if (fs::create_directory(folder)) madeFolders_.push_back(folder);
  }

  void undo() {
    std::error_code ignored;
    for (const auto &[from, to] : llvm::reverse(moves_)) fs::rename(to, from, ignored);
    if (!staging_.empty()) fs::remove_all(staging_, ignored);
    for (const fs::path &folder : llvm::reverse(madeFolders_)) fs::remove(folder, ignored);
  }

  fs::path staging_;
  std::vector<std::pair<fs::path, fs::path>> moves_;
  std::vector<fs::path> madeFolders_;
};

/// Whether the file is as the earlier translation wrote it.
bool isUntouched(const fs::path &folder, const fs::path &name, const std::optional<Manifest> &earlier) {
  if (!earlier || name == kManifestName) return earlier.has_value();
  const auto hash = earlier->hashes.find(name.string());
  const std::optional<std::string> bytes = readFile(folder / name);
  return hash != earlier->hashes.end() && bytes && contentHash(*bytes) == hash->second;
}

void writeAll(const Translation &translation, const fs::path &folder, bool force, Diagnostics &problems) {
  Diagnostics unreadable;
  const std::optional<Manifest> earlier = readManifest(folder, force ? unreadable : problems);
  std::set<fs::path> inputs, names;
  for (const OutputFile &file : translation.files) {
    names.insert(file.path);
    if (!file.source.empty()) inputs.insert(fs::weakly_canonical(file.source));
  }

  std::vector<const OutputFile *> changed;
  for (const OutputFile &file : translation.files) {
    const fs::path path = folder / file.path;
    const bool exists = fs::exists(path);
    if (inputs.contains(fs::weakly_canonical(path)))
      problems.add("unwritable-output", {path.string()}, "the output would replace this input");
    else if (exists && !fs::is_regular_file(path))
      problems.add("unwritable-output", {path.string()}, "this is in the way of a file");
    else if (exists && readFile(path) == file.bytes)
      continue;
    else if (exists && !force && !isUntouched(folder, file.path, earlier))
      problems.add("edited-output", {path.string()}, "this file differs from what a translation wrote");
    changed.push_back(&file);
  }
  if (problems.hasErrors()) return;

  Transaction transaction(folder);
  for (const OutputFile *file : changed) transaction.write(folder / file->path, file->bytes);
  if (earlier)
    for (const std::string &name : llvm::make_first_range(earlier->hashes))
      if (!names.contains(name) && !inputs.contains(fs::weakly_canonical(folder / name)) &&
          isUntouched(folder, name, earlier))
        transaction.remove(folder / name);
  transaction.keep();
}

} // namespace

bool writeTranslation(const Translation &translation, const fs::path &folder, bool force, Diagnostics &diagnostics) {
  Diagnostics problems;
  try {
    writeAll(translation, folder, force, problems);
  } catch (const fs::filesystem_error &error) {
    problems.add("unwritable-output", {folder.string()}, "cannot write here: " + error.code().message());
  }
  diagnostics.append(problems);
  return !problems.hasErrors();
}

} // namespace cu2asc
