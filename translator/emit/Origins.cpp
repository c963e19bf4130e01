#include "translator/emit/Origins.h"

#include "translator/emit/BlockPrinter.h"

namespace cu2asc::emit {
namespace {

/// The printer keeps it out of comments and escapes it in strings.
constexpr char kMark = '\0';

/// Digits, so that no search of the printed text can match a file's name.
std::string fileKey(const std::string &file) { return std::to_string(std::hash<std::string>()(file)); }

std::size_t visibleCharacters(llvm::StringRef text) { return text.size() - llvm::count_if(text, llvm::isSpace); }

} // namespace

std::string originMark(const SourcePlace &place) {
  return kMark + fileKey(place.file) + ':' + std::to_string(place.line) + kMark;
}

TracedCode formatTraced(std::string_view marked, const std::string &file) {
  const std::string key = fileKey(file);
  std::string code;
  std::map<std::size_t, unsigned> lineAfter; // By the number of visible characters before.
  std::size_t visible = 0;
  bool isMark = false;
  for (const llvm::StringRef part : llvm::split(marked, kMark)) {
    if (!std::exchange(isMark, !isMark)) {
      code += part;
      visible += visibleCharacters(part);
    } else if (const auto [markedKey, line] = part.split(':'); markedKey == key) {
      lineAfter[visible] = std::stoul(line.str());
    }
  }

  TracedCode traced{format(code)};
  visible = 0;
  unsigned current = 0;
  for (const llvm::StringRef line : llvm::split(traced.text, '\n')) {
    if (const auto mark = lineAfter.find(visible); mark != lineAfter.end()) current = mark->second;
    traced.sourceLines.push_back(current);
    visible += visibleCharacters(line);
    if (!line.empty() && llvm::StringRef(";{}").contains(line.back())) current = 0;
  }
  return traced;
}

} // namespace cu2asc::emit
