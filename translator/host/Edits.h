/// Changes to one file, by its original offsets. Every other byte stays as it was.
#pragma once

#include "translator/frontend/Tokens.h"

#include <map>
#include <set>

namespace cu2asc::host {

/// An edit that falls within a replaced range is dropped, whichever was made first.
class Edits {
public:
  explicit Edits(const Tokens &tokens) : tokens_(tokens) {}

  /// Goes after earlier insertions at the offset, and before a replacement that starts there.
  void insert(unsigned offset, const std::string &text);
  /// Goes before earlier insertions at the offset.
  void insertFirst(unsigned offset, const std::string &text);
  /// Inserts whole lines, breaking the line at the offset if something stands before it.
  void insertLines(unsigned offset, const std::string &lines);
  void replace(ByteRange range, std::string text);
  /// Also takes the blanks after the range, and its lines if nothing else is on them.
  void erase(ByteRange range);

  bool isReplaced(unsigned offset) const;
  bool empty() const { return replacements_.empty() && insertions_.empty(); }

  /// What is replaced, and an empty range for each insertion.
  std::set<ByteRange> ranges() const;

  /// The range as edited so far, with the insertions at both its ends. New line ends take the file's style.
  std::string text(ByteRange range) const;

private:
  struct Replacement {
    unsigned end;
    std::string text;
  };

  const Tokens &tokens_;
  std::map<unsigned, Replacement> replacements_;
  std::map<unsigned, std::string> insertions_;
};

bool isBlank(std::string_view text);

} // namespace cu2asc::host
