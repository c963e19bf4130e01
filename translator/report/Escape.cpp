#include "translator/report/Escape.h"

#include <llvm/Support/JSON.h>

namespace cu2asc {
namespace {

bool isControl(unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f; }

} // namespace

std::string forTerminal(std::string_view text) {
  std::string printable(text);
  std::ranges::replace_if(printable, isControl, '?');
  return printable;
}

std::string forMarkup(std::string_view text) {
  static const std::map<char, std::string> kEntities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
  const std::string valid = llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
  std::string escaped;
  for (llvm::StringRef rest = valid; !rest.empty();) {
    if (rest.consume_front("\xEF\xBF\xBE") || rest.consume_front("\xEF\xBF\xBF")) {
      escaped += "\uFFFD";
      continue;
    }
    const auto entity = kEntities.find(rest.front());
    escaped += entity != kEntities.end() ? entity->second
               : isControl(rest.front()) ? "\uFFFD"
                                         : std::string(1, rest.front());
    rest = rest.drop_front();
  }
  return escaped;
}

std::string pathAsUri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char character : path)
    uri += llvm::isAlnum(character) || llvm::StringRef("/-._~").contains(character)
               ? std::string(1, character)
               : '%' + llvm::toHex(llvm::StringRef(&character, 1));
  return uri;
}

} // namespace cu2asc
