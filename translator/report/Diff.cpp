#include "translator/report/Diff.h"

#include "common/Files.h"
#include "translator/report/Escape.h"

#include <algorithm>
#include <llvm/Support/FormatVariadic.h>

namespace cu2asc {
namespace {

namespace fs = std::filesystem;

constexpr size_t kContextLines = 3;

std::string hunksOf(std::string_view oldText, std::string_view newText) {
  const std::vector<std::string_view> oldLines = linesOf(oldText), newLines = linesOf(newText);
  const std::vector<LineEdit> script = alignLines(oldLines, newLines);
  std::vector<bool> isShown(script.size());
  for (size_t index = 0; index < script.size(); ++index)
    if (script[index] != LineEdit::Keep)
      std::fill(isShown.begin() + (index - std::min(index, kContextLines)),
                isShown.begin() + std::min(script.size(), index + kContextLines + 1), true);

  std::string text, hunk;
  size_t oldLine = 0, newLine = 0, oldCount = 0, newCount = 0;
  for (const auto [index, edit] : llvm::enumerate(script)) {
    const std::string_view line = edit == LineEdit::Add ? newLines[newLine] : oldLines[oldLine];
    oldLine += edit != LineEdit::Add;
    newLine += edit != LineEdit::Remove;
    if (!isShown[index]) continue;
    oldCount += edit != LineEdit::Add;
    newCount += edit != LineEdit::Remove;
    hunk.append(edit == LineEdit::Add ? "+" : edit == LineEdit::Remove ? "-" : " ").append(line);
    if (!line.ends_with('\n')) hunk += "\n\\ No newline at end of file\n";
    if (index + 1 < script.size() && isShown[index + 1]) continue;
    text += llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", oldLine - oldCount + (oldCount > 0), oldCount,
                          newLine - newCount + (newCount > 0), newCount);
    text += std::exchange(hunk, "");
    oldCount = newCount = 0;
  }
  return text;
}

/// As Git writes a name.
std::string gitName(const std::string &name) {
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(name);
  return escaped == name ? name : '"' + escaped + '"';
}

/// `oldName` is empty for a new file.
std::string patchOfFile(const std::string &oldName, std::string_view oldText, const std::string &newName,
                        std::string_view newText) {
  if (oldName == newName && oldText == newText) return "";
  const std::string before = gitName("a/" + (oldName.empty() ? newName : oldName)), after = gitName("b/" + newName);
  std::string patch = "diff --git " + before + ' ' + after + '\n';
  if (oldName.empty())
    patch += "new file mode 100644\n";
  else if (oldName != newName)
    patch += "rename from " + gitName(oldName) + "\nrename to " + gitName(newName) + '\n';
  if (oldText == newText) return patch;
  // A tab tells `patch` where a name with spaces ends.
  const auto ended = [](const std::string &name) { return name + (name.find(' ') == name.npos ? "\n" : "\t\n"); };
  return patch + "--- " + ended(oldName.empty() ? "/dev/null" : before) + "+++ " + ended(after) +
         hunksOf(oldText, newText);
}

/// The root's path from where the patch is to be applied.
fs::path prefixOf(const fs::path &root) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(root, ignored);
  for (fs::path folder = real; folder.has_relative_path(); folder = folder.parent_path())
    if (fs::exists(folder / ".git", ignored)) return real.lexically_relative(folder);
  const fs::path relative = real.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? "." : relative;
}

} // namespace

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string patchFor(const std::vector<OutputFile> &files, const fs::path &root, std::vector<fs::path> &leftOut) {
  const fs::path prefix = prefixOf(root);
  const auto nameOf = [&](const fs::path &path) { return (prefix / path).lexically_normal().string(); };
  std::string own, added;
  for (const OutputFile &file : files) {
    const fs::path original = file.path.parent_path() / file.source.filename();
    const bool isEdited = !file.source.empty() && (root / original).lexically_normal() == file.source;
    const std::optional<std::string> inTheWay =
        isEdited && original == file.path ? std::nullopt : readFile(root / file.path);
    if (inTheWay && inTheWay != file.bytes)
      leftOut.push_back(root / file.path);
    else if (isEdited && !inTheWay)
      own += patchOfFile(nameOf(original), readFile(file.source).value_or(""), nameOf(file.path), file.bytes);
    else if (!inTheWay)
      added += patchOfFile("", "", nameOf(file.path), file.bytes);
  }
  return own + added;
}

std::string colourPatch(std::string_view patch) {
  std::string coloured;
  bool isInHunk = false;
  for (const llvm::StringRef line : linesOf(patch)) {
    isInHunk = line.starts_with("@@") || (isInHunk && !line.starts_with("diff "));
    const std::string colour = !isInHunk        ? "1"
                               : line[0] == '@' ? "36"
                               : line[0] == '+' ? "32"
                               : line[0] == '-' ? "31"
                                                : "";
    const std::string text = forTerminal(line.rtrim("\r\n"));
    coloured += (colour.empty() ? text : "\033[" + colour + 'm' + text + "\033[m") + '\n';
  }
  return coloured;
}

} // namespace cu2asc
