#include "translator/host/Edits.h"

namespace cu2asc::host {

bool isBlank(std::string_view text) { return text.find_first_not_of(" \t\r\n") == std::string_view::npos; }

void Edits::insert(unsigned offset, const std::string &text) {
  if (!text.empty() && (!isReplaced(offset) || replacements_.contains(offset))) insertions_[offset] += text;
}

void Edits::insertFirst(unsigned offset, const std::string &text) {
  if (!text.empty()) insertions_[offset].insert(0, text);
}

void Edits::insertLines(unsigned offset, const std::string &lines) {
  const unsigned start = tokens_.lineStart(offset);
  if (lines.empty()) return;
  if (isBlank(tokens_.text({start, offset})))
    insert(start, lines);
  else
    insert(offset, "\n" + lines);
}

void Edits::replace(ByteRange range, std::string text) {
  if (range.begin == range.end) return insert(range.begin, text);
  auto first = replacements_.lower_bound(range.begin);
  if (first != replacements_.begin()) range.begin = std::max(range.begin, std::prev(first)->second.end);
  if (range.begin >= range.end ||
      (first != replacements_.end() && first->first == range.begin && first->second.end >= range.end))
    return;
  for (first = replacements_.lower_bound(range.begin); first != replacements_.end() && first->first < range.end;) {
    if (first->second.end > range.end) {
      range.end = first->first;
      break;
    }
    first = replacements_.erase(first);
  }
  insertions_.erase(insertions_.upper_bound(range.begin), insertions_.lower_bound(range.end));
  replacements_[range.begin] = {range.end, std::move(text)};
}

void Edits::erase(ByteRange range) {
  const std::string_view all = tokens_.text();
  range.end = std::min(all.find_first_not_of(" \t", range.end), all.size());
  const unsigned start = tokens_.lineStart(range.begin), next = tokens_.nextLine(range.end);
  const bool continuesLine = all.substr(0, start).ends_with("\\\n") || all.substr(0, start).ends_with("\\\r\n");
  const bool isAlone = isBlank(tokens_.text({start, range.begin})) && isBlank(tokens_.text({range.end, next}));
  replace(isAlone && !continuesLine ? ByteRange{start, next} : range, "");
}

bool Edits::isReplaced(unsigned offset) const {
  const auto after = replacements_.upper_bound(offset);
  return after != replacements_.begin() && offset < std::prev(after)->second.end;
}

std::set<ByteRange> Edits::ranges() const {
  std::set<ByteRange> all;
  for (const auto &[begin, replacement] : replacements_) all.insert({begin, replacement.end});
  for (const unsigned offset : llvm::make_first_range(insertions_)) all.insert({offset, offset});
  return all;
}

std::string Edits::text(ByteRange range) const {
  const bool usesCarriageReturns = tokens_.text({0, tokens_.nextLine(0)}).ends_with("\r\n");
  std::string result;
  unsigned copied = range.begin;
  const auto add = [&](unsigned offset, std::string_view text, unsigned end) {
    result += tokens_.text({copied, std::max(copied, offset)});
    for (const char character : text) {
      if (character == '\n' && usesCarriageReturns && !result.ends_with('\r')) result += '\r';
      result += character;
    }
    copied = std::max(copied, std::min(end, range.end));
  };
  auto insertion = insertions_.lower_bound(range.begin);
  const auto addInsertionsUpTo = [&](unsigned offset) {
    for (; insertion != insertions_.end() && insertion->first <= offset; ++insertion)
      add(insertion->first, insertion->second, insertion->first);
  };
  for (auto edit = replacements_.lower_bound(range.begin); edit != replacements_.end() && edit->first < range.end;
       ++edit) {
    addInsertionsUpTo(edit->first);
    add(edit->first, edit->second.text, edit->second.end);
  }
  addInsertionsUpTo(range.end);
  add(range.end, "", range.end);
  return result;
}

} // namespace cu2asc::host
