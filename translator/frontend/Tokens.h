/// A file's tokens as written: macros unexpanded, and every `#if` branch present.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cu2asc {

/// Bytes [begin, end) of a file.
struct ByteRange {
  unsigned begin = 0;
  unsigned end = 0;

  bool contains(unsigned offset) const { return begin <= offset && offset < end; }
  auto operator<=>(const ByteRange &) const = default;
};

struct SourceToken {
  enum class Kind { Identifier, Literal, Punctuation };

  std::string_view text;
  unsigned offset = 0;
  Kind kind = Kind::Punctuation;
  int directive = -1; ///< Index of the preprocessor line that holds the token, if any.

  unsigned end() const { return offset + text.size(); }
  bool isIdentifier() const { return kind == Kind::Identifier; }
};

/// A preprocessor line: tokens [first, last), of which the first is `#`.
struct Directive {
  std::string_view name;
  size_t first = 0;
  size_t last = 0;
};

/// Refers to the text, which has to outlive it and be followed by a null byte.
class Tokens {
public:
  explicit Tokens(std::string_view text);

  std::string_view text() const { return text_; }
  std::string_view text(ByteRange range) const { return text_.substr(range.begin, range.end - range.begin); }
  const std::vector<SourceToken> &all() const { return tokens_; }
  const std::vector<Directive> &directives() const { return directives_; }
  size_t size() const { return tokens_.size(); }

  /// An empty token for an index past either end.
  const SourceToken &operator[](size_t index) const;
  /// The index of the first token at or after the offset.
  size_t indexAt(unsigned offset) const;
  /// The bytes of tokens [first, last).
  ByteRange range(size_t first, size_t last) const;

  /// The partner of a round, square or curly bracket, within the same macro definition if it is in one.
  std::optional<size_t> partner(size_t bracket) const;
  /// The partner of the `<` or `>` of a template argument list, as far as tokens can tell.
  std::optional<size_t> anglePartner(size_t bracket) const;

  unsigned lineStart(unsigned offset) const;
  /// The offset after the end of the line.
  unsigned nextLine(unsigned offset) const;
  /// The whole lines of a directive.
  ByteRange lines(const Directive &directive) const;

private:
  std::string_view text_;
  std::vector<SourceToken> tokens_;
  std::vector<Directive> directives_;
};

/// The file that an `#include` names, without quotes or brackets; empty for any other directive.
std::string_view includedName(const Tokens &tokens, const Directive &directive);

} // namespace cu2asc
