#include "runtime/simulator/driver/Respell.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <vector>

namespace cu2asc::simulator {
namespace {

constexpr std::string_view kDeviceMark = " __attribute__((annotate(\"cu2asc.device\")))";
constexpr std::string_view kLocalMark = "static __attribute__((section(\"cu2asc.ub\"))) ";

struct Token {
  std::string_view text;
  bool isName;
};

/// Angle brackets come one to a token, so that `> >>>` and `<< <` need no cases of their own.
std::vector<Token> tokenize(std::string_view source) {
  clang::LangOptions options;
  options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.LineComment = options.RawStringLiterals =
      true;
  clang::Lexer lexer({}, options, source.data(), source.data(), source.data() + source.size());
  std::vector<Token> tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const std::string_view text(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (token.isOneOf(clang::tok::lessless, clang::tok::greatergreater)) {
      tokens.push_back({text.substr(text.find_first_of("<>"), 1), false});
      tokens.push_back({text.substr(text.size() - 1), false});
    } else {
      tokens.push_back({text.substr(text.find_first_not_of("\\\r\n") % text.size()), token.isAnyIdentifier()});
    }
  }
  return tokens;
}

class Respeller {
public:
  explicit Respeller(std::string_view source) : source_(source), tokens_(tokenize(source)) {}

  std::optional<std::string> run() {
    for (int i = 0; i < size(); ++i) {
      if (spells(i, {"<", "<", "<"}) && at(i - 1) != "operator") respellLaunch(i);
      if (spells(i, {"reinterpret_cast", "<"})) respellCast(i);
      if (at(i) == "__ubuf__") respellLocalVariable(i);
      if (spells(i, {"[", "aicore", "]"})) replace(i, {kDeviceMark, "", ""});
      if (spells(i, {"#", "define", "__aicore__"}) && endsLine(i + 2))
        edits_.push_back({offsetOf(i + 2) + at(i + 2).size(), 0, kDeviceMark});
    }
    if (edits_.empty()) return std::nullopt;
    std::ranges::sort(edits_, {}, [](const Edit &edit) { return std::pair(edit.offset, edit.length); });
    std::string result;
    size_t copied = 0;
    for (const Edit &edit : edits_) {
      if (edit.offset < copied) continue;
      result.append(source_.substr(copied, edit.offset - copied)).append(edit.text);
      copied = edit.offset + edit.length;
    }
    return result.append(source_.substr(copied));
  }

private:
  struct Edit {
    size_t offset, length;
    std::string_view text;
  };

  int size() const { return static_cast<int>(tokens_.size()); }
  std::string_view at(int i) const { return i >= 0 && i < size() ? tokens_[i].text : ""; }
  size_t offsetOf(int i) const { return tokens_[i].text.data() - source_.data(); }

  bool endsLine(int i) const {
    if (i + 1 == size()) return true;
    const std::string_view gap = source_.substr(offsetOf(i), offsetOf(i + 1) - offsetOf(i));
    return gap.find('\n') < gap.find('\\');
  }

  bool isName(int i) const {
    return i >= 0 && tokens_[i].isName && at(i) != "return" && at(i) != "else" && at(i) != "do" &&
           at(i - 1) != "define";
  }

  bool spells(int i, std::initializer_list<std::string_view> texts) const {
    return std::ranges::all_of(texts, [&](std::string_view text) { return at(i++) == text; });
  }

  void replace(int i, std::initializer_list<std::string_view> texts) {
    for (std::string_view text : texts) {
      edits_.push_back({offsetOf(i), at(i).size(), text});
      ++i;
    }
  }

  /// The bracket that pairs with the one at `i`, searching in `direction`; -1 if there is none.
  int partner(int i, std::string_view wanted, int direction) const {
    const std::string_view own = at(i);
    for (int depth = 0; i >= 0 && i < size(); i += direction) {
      if (at(i) == own)
        ++depth;
      else if (at(i) == wanted && --depth == 0)
        return i;
      else if (own == ">" && at(i) == ")")
        i = partner(i, "(", -1);
    }
    return -1;
  }

  /// The first token of the expression that ends at `i` and names a kernel.
  int calleeStart(int i) const {
    while (i >= 0) {
      if (at(i) == ">" || at(i) == "]") {
        i = partner(i, at(i) == ">" ? "<" : "[", -1) - 1;
        continue;
      }
      if (at(i) == ")") {
        i = partner(i, "(", -1);
        if (!isName(i - 1)) return i;
        --i;
      }
      if (at(i - 1) == "template") --i;
      const std::string_view joint = at(i - 1);
      if (joint != "::" && joint != "##" && joint != "." && joint != "->") return i;
      if (joint == "::" && !isName(i - 2) && at(i - 2) != ">") return i - 1;
      i -= 2;
    }
    return -1;
  }

  void respellLaunch(int open) {
    int close = open + 3;
    while (close >= 0 && close < size() && at(close) != ";" && !spells(close, {">", ">", ">", "("}))
      close = at(close) == "(" ? std::max(partner(close, ")", 1), close) + 1 : close + 1;
    const int start = calleeStart(open - 1);
    if (start < 0 || at(close) != ">") return;
    edits_.push_back({offsetOf(start), 0, " ::cu2asc::sim::Launcher([=](auto... cu2asc_a) { "});
    replace(open, {"(cu2asc_a...); }).on(", "", ""});
    replace(close, {")", "", ""});
  }

  /// Leaves alone a pointer to UB, and a type that stands anywhere but at the start of a declaration.
  void respellLocalVariable(int qualifier) {
    int first = qualifier;
    bool isDynamic = false, isStatic = false;
    while (true) {
      const int open = at(first - 1) == ")" ? partner(first - 1, "(", -1) : -1;
      if (isOneOf(open - 1, {"__align__", "alignas", "__attribute__"}))
        first = open - 1;
      else if (isOneOf(first - 1, {"extern", "static", "volatile"}))
        --first;
      else
        break;
      isDynamic |= at(first) == "extern";
      isStatic |= at(first) == "static";
    }
    if (first != 0 && !isOneOf(first - 1, {";", "{", "}", ":"}) && !endsDirective(first - 1)) return;
    int end = qualifier + 1;
    for (; end < size() && !isOneOf(end, {"[", ";", ",", "*", "&", "(", ")", "="}); ++end) {
      const bool hasArguments = isOneOf(end, {"__align__", "alignas", "__attribute__"});
      if (hasArguments || at(end) == "<") end = std::max(end, partner(end + hasArguments, hasArguments ? ")" : ">", 1));
    }
    if (isOneOf(end, {"[", ";", ","}))
      edits_.push_back({offsetOf(qualifier), 0, kLocalMark.substr(isDynamic || isStatic ? kLocalMark.find('_') : 0)});
  }

  bool isOneOf(int i, std::initializer_list<std::string_view> texts) const {
    return std::ranges::find(texts, at(i)) != texts.end();
  }

  bool endsDirective(int i) const {
    if (!endsLine(i)) return false;
    while (i > 0 && !endsLine(i - 1)) --i;
    return at(i) == "#";
  }

  void respellCast(int keyword) {
    const int close = partner(keyword + 1, ">", 1);
    if (close < 0 || at(close + 1) != "(") return;
    const auto isGlobal = [](const Token &token) { return token.text == "__gm__" || token.text == "GM_ADDR"; };
    const int end = partner(close + 1, ")", 1);
    if (end < 0 || std::none_of(&tokens_[keyword], &tokens_[close], isGlobal)) return;
    replace(keyword, {"(              ", "("}); // One column short, for the bracket added at the end.
    replace(close, {")"});
    replace(end, {"))"});
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<Edit> edits_;
};

} // namespace

std::optional<std::string> respell(std::string_view source) {
  const auto has = [&](std::string_view text) { return source.find(text) != std::string_view::npos; };
  if (!has("<<") && !has("aicore") && !has("reinterpret_cast") && !has("__ubuf__")) return std::nullopt;
  return Respeller(source).run();
}

} // namespace cu2asc::simulator
