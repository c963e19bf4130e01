#include "translator/report/Diff.h"

#include <dtl/dtl.hpp>
#include <llvm/Support/FormatVariadic.h>
#include <utility>

namespace cu2asc {
namespace {

constexpr size_t kContextLines = 3;

/// Each with its line end, if it has one.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

} // namespace

std::string unifiedDiff(const std::string &oldName, std::string_view oldText, const std::string &newName,
                        std::string_view newText) {
  if (oldText == newText) return "";
  dtl::Diff<std::string_view> difference(linesOf(oldText), linesOf(newText));
  difference.compose();
  const auto script = difference.getSes().getSequence();
  std::vector<bool> isShown(script.size());
  for (size_t index = 0; index < script.size(); ++index)
    if (script[index].second.type != dtl::SES_COMMON)
      std::fill(isShown.begin() + (index - std::min(index, kContextLines)),
                isShown.begin() + std::min(script.size(), index + kContextLines + 1), true);

  std::string text = "--- " + oldName + "\n+++ " + newName + "\n", hunk;
  size_t oldLine = 0, newLine = 0, oldCount = 0, newCount = 0;
  for (size_t index = 0; index < script.size(); ++index) {
    const auto &[line, edit] = script[index];
    oldLine += edit.type != dtl::SES_ADD;
    newLine += edit.type != dtl::SES_DELETE;
    if (!isShown[index]) continue;
    oldCount += edit.type != dtl::SES_ADD;
    newCount += edit.type != dtl::SES_DELETE;
    hunk.append(edit.type == dtl::SES_ADD ? "+" : edit.type == dtl::SES_DELETE ? "-" : " ").append(line);
    if (!line.ends_with('\n')) hunk += "\n\\ No newline at end of file\n";
    if (index + 1 < script.size() && isShown[index + 1]) continue;
    text += llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", oldLine - oldCount + (oldCount > 0), oldCount,
                          newLine - newCount + (newCount > 0), newCount);
    text += std::exchange(hunk, "");
    oldCount = newCount = 0;
  }
  return text;
}

} // namespace cu2asc
