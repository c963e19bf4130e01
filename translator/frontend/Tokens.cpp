#include "translator/frontend/Tokens.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace cu2asc {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

const clang::LangOptions &cudaLanguage() {
  static const clang::LangOptions options = [] {
    clang::LangOptions made;
    made.CPlusPlus = made.CPlusPlus11 = made.CPlusPlus14 = made.CPlusPlus17 = true;
    made.LineComment = made.RawStringLiterals = made.CUDA = true;
    return made;
  }();
  return options;
}

SourceToken::Kind kindOf(const clang::Token &token) {
  if (token.is(clang::tok::raw_identifier)) return SourceToken::Kind::Identifier;
  return token.isLiteral() ? SourceToken::Kind::Literal : SourceToken::Kind::Punctuation;
}

/// Clang counts a line continuation as part of a token that follows it at once.
std::string_view withoutContinuations(std::string_view text) {
  while (text.starts_with("\\\n") || text.starts_with("\\\r\n")) text.remove_prefix(text.find('\n') + 1);
  return text;
}

int bracketStep(std::string_view text) {
  if (text == "(" || text == "[" || text == "{") return 1;
  return text == ")" || text == "]" || text == "}" ? -1 : 0;
}

} // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
  clang::Lexer lexer(clang::SourceLocation(), cudaLanguage(), text.data(), text.data(), text.data() + text.size());
  int directive = -1;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isAtStartOfLine()) directive = token.is(clang::tok::hash) ? int(directives_.size()) : -1;
    if (directive == int(directives_.size())) directives_.push_back({{}, tokens_.size()});
    const std::string_view spelling =
        withoutContinuations({lexer.getBufferLocation() - token.getLength(), token.getLength()});
    tokens_.push_back({spelling, unsigned(spelling.data() - text.data()), kindOf(token), directive});
    if (directive < 0) continue;
    Directive &line = directives_.back();
    line.last = tokens_.size();
    if (line.last == line.first + 2) line.name = spelling;
  }
}

const SourceToken &Tokens::operator[](size_t index) const {
  static constexpr SourceToken kNone;
  return index < tokens_.size() ? tokens_[index] : kNone;
}

size_t Tokens::indexAt(unsigned offset) const {
  return std::ranges::lower_bound(tokens_, offset, {}, &SourceToken::offset) - tokens_.begin();
}

ByteRange Tokens::range(size_t first, size_t last) const {
  return {(*this)[first].offset, first < last ? (*this)[last - 1].end() : (*this)[first].offset};
}

std::optional<size_t> Tokens::partner(size_t bracket) const {
  const int step = bracketStep((*this)[bracket].text);
  const int directive = (*this)[bracket].directive;
  int depth = 0;
  for (size_t index = bracket; step != 0 && index < size(); index += step) {
    if (tokens_[index].directive != directive) {
      if (directive >= 0) break;
      continue;
    }
    depth += bracketStep(tokens_[index].text);
    if (depth == 0) return index;
  }
  return std::nullopt;
}

std::optional<size_t> Tokens::anglePartner(size_t bracket) const {
  const int step = (*this)[bracket].text == "<" ? 1 : -1;
  int depth = 0;
  for (size_t index = bracket; index < size() && tokens_[index].text != ";"; index += step) {
    const std::string_view text = tokens_[index].text;
    if (bracketStep(text) == -step) break;
    if (bracketStep(text) == step)
      index = partner(index).value_or(size());
    else if (text == "<")
      ++depth;
    else if (text == ">" || text == ">>" || text == ">>>")
      depth -= int(text.size());
    if (depth * step <= 0) return index;
  }
  return std::nullopt;
}

unsigned Tokens::lineStart(unsigned offset) const {
  const size_t newline = text_.substr(0, offset).rfind('\n');
  if (newline != std::string_view::npos) return newline + 1;
  return text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

unsigned Tokens::nextLine(unsigned offset) const {
  const size_t newline = text_.find('\n', offset);
  return newline == std::string_view::npos ? text_.size() : newline + 1;
}

ByteRange Tokens::lines(const Directive &directive) const {
  const unsigned hash = tokens_[directive.first].offset;
  const bool afterComment = text({lineStart(hash), hash}).find_first_not_of(" \t") != std::string_view::npos;
  // A comment or a continuation after the last token may run over several lines.
  unsigned end = tokens_[directive.last - 1].end();
  while (end < text_.size() && text_[end] != '\n') {
    const std::string_view rest = text_.substr(end);
    if (rest.starts_with("//"))
      end = nextLine(end) - (rest.find('\n') != std::string_view::npos);
    else if (rest.starts_with("/*"))
      end += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    else
      end = rest.starts_with('\\') ? nextLine(end) : end + 1;
  }
  return {afterComment ? hash : lineStart(hash), nextLine(end)};
}

std::string_view includedName(const Tokens &tokens, const Directive &directive) {
  if (directive.name != "include" || directive.last < directive.first + 3) return {};
  const std::string_view rest = tokens.text(tokens.range(directive.first + 2, directive.last));
  if (rest.front() != '"' && rest.front() != '<') return {};
  return rest.substr(1, rest.find(rest.front() == '<' ? '>' : '"', 1) - 1);
}

} // namespace cu2asc
