#include "runtime/verify/Text.h"

#include <charconv>
#include <cmath>
#include <llvm/Support/Regex.h>

namespace cu2asc::verify {
namespace {

using llvm::StringRef;

constexpr double kDefaultTolerance = 1e-5;
constexpr std::size_t kMostQuoted = 200;

struct Number {
  double value;
  double lastPlace; ///< What one unit in its last digit is worth; 0 for a whole number.
  StringRef text;
};

/// A line with its numbers taken out.
struct Line {
  std::string words;
  std::vector<Number> numbers;
};

double lastPlaceOf(StringRef number) {
  const std::size_t exponentAt = number.find_first_of("eE");
  const StringRef digits = number.substr(0, exponentAt);
  if (!digits.contains('.') && exponentAt == StringRef::npos) return 0;
  int exponent = 0;
  number.substr(digits.size() + 1).ltrim('+').getAsInteger(10, exponent);
  return std::pow(10.0, exponent - static_cast<int>(digits.split('.').second.size()));
}

/// The length of the source place or host address that the text begins with, or 0.
std::size_t volatilePrefix(StringRef text) {
  static const llvm::Regex pattern("^([^ \t]*\\.(cu|cuh|asc|cpp|h)(:[0-9]+|\\([0-9]+\\)|$| )|0x[57][0-9a-f]{11})");
  llvm::SmallVector<StringRef> groups;
  return pattern.match(text, &groups) ? groups[0].size() : 0;
}

Line parse(StringRef text) {
  Line line;
  const bool mayBeVolatile =
      llvm::any_of(std::array{".c", ".asc", ".h", "0x"}, [&](const char *sign) { return text.contains(sign); });
  while (!text.empty()) {
    if (const std::size_t skipped = mayBeVolatile ? volatilePrefix(text) : 0) {
      text = text.drop_front(skipped);
      continue;
    }
    double value = 0;
    const bool startsNumber =
        llvm::isDigit(text.front()) || (text.size() > 1 && text[0] == '-' && llvm::isDigit(text[1]));
    const char *end = startsNumber ? std::from_chars(text.begin(), text.end(), value).ptr : text.begin();
    if (end != text.begin()) {
      const StringRef number = text.take_front(end - text.begin());
      line.numbers.push_back({value, lastPlaceOf(number), number});
      line.words = StringRef(line.words).rtrim(' ').str() + '#'; // Its padding changes with its sign and length.
      text = text.drop_front(number.size());
    } else if (text.consume_front("-nan")) {
      line.words += "nan"; // The sign of a NaN means nothing.
    } else {
      line.words += text.front();
      text = text.drop_front();
    }
  }
  return line;
}

std::vector<StringRef> linesOf(std::string_view text, bool sorted) {
  std::vector<StringRef> lines;
  for (const StringRef line : llvm::split(text, '\n')) lines.push_back(line);
  if (sorted) std::ranges::sort(lines);
  return lines;
}

class LineComparer {
public:
  explicit LineComparer(const Tolerance &tolerance)
      : relative_(tolerance.relative.find("", "float").value_or(kDefaultTolerance)) {}

  /// `rounded` holds the same line from runs of the original that rounded otherwise.
  Agreement compare(const Line &expected, const Line &actual, const std::vector<Line> &rounded) const {
    const auto hasWordsOf = [](const Line &line) {
      return [&](const Line &other) { return other.words == line.words; };
    };
    if (expected.words != actual.words)
      return std::ranges::any_of(rounded, hasWordsOf(actual)) ? Agreement::Unstable : Agreement::Different;
    Agreement worst = Agreement::Close;
    for (const auto [index, want, got] : llvm::enumerate(expected.numbers, actual.numbers)) {
      if (want.text == got.text) continue;
      const bool isWhole = want.lastPlace == 0 && got.lastPlace == 0;
      // "%g" drops trailing zeroes, so the longer of the two shows the precision.
      const double lastPlace = want.lastPlace == 0 || got.lastPlace == 0 ? 0 : std::min(want.lastPlace, got.lastPlace);
      const double error = std::abs(want.value - got.value);
      if (!isWhole && error <= relative_ * std::abs(want.value) + 1.001 * lastPlace) continue;
      double spread = 0;
      for (const Line &other : llvm::make_filter_range(rounded, hasWordsOf(expected)))
        spread = std::max(spread, std::abs(other.numbers[index].value - want.value));
      if (spread == 0 || error > 2 * spread) return Agreement::Different;
      worst = std::max(worst, isWhole ? Agreement::Unstable : Agreement::Widened);
    }
    return worst;
  }

private:
  double relative_;
};

TextComparison compareBinary(const Versions &versions) {
  const auto byteAt = [](std::string_view bytes, std::size_t at) {
    return at < bytes.size() ? std::to_string(static_cast<unsigned char>(bytes[at])) : "the end of the file";
  };
  const std::string_view expected = versions.original;
  const std::string_view actual = versions.translated;
  TextComparison result{
      .agreement = Agreement::Different, .onlyNumbersDiffer = expected.size() == actual.size(), .isBinary = true};
  for (std::size_t at = 0; at < std::max(expected.size(), actual.size()); ++at)
    if ((at >= std::min(expected.size(), actual.size()) || expected[at] != actual[at]) && result.mismatches++ == 0)
      result.first = {at, 0, byteAt(expected, at), byteAt(actual, at)};
  if (!versions.reversed.empty() && versions.reversed != expected) result.agreement = Agreement::Unordered;
  return result;
}

std::string quoted(const std::vector<StringRef> &lines, std::size_t index) {
  if (index >= lines.size() || (index + 1 == lines.size() && lines[index].empty())) return "nothing";
  return '"' + lines[index].take_front(kMostQuoted).str() + (lines[index].size() > kMostQuoted ? "...\"" : "\"");
}

} // namespace

TextComparison compareText(const Versions &versions, const Tolerance &tolerance, bool anyLineOrder) {
  if (versions.original == versions.translated) return {};
  if (versions.original.find('\0') != std::string_view::npos) return compareBinary(versions);
  const std::vector<StringRef> expected = linesOf(versions.original, anyLineOrder);
  const std::vector<StringRef> actual = linesOf(versions.translated, anyLineOrder);
  const std::vector<StringRef> reversed = linesOf(versions.reversed, anyLineOrder);
  const std::array rounded = {linesOf(versions.rounded[0], anyLineOrder), linesOf(versions.rounded[1], anyLineOrder)};
  const LineComparer comparer(tolerance);

  TextComparison result{.agreement = Agreement::Close};
  for (std::size_t i = 0; i < std::max(expected.size(), actual.size()); ++i) {
    const auto lineOf = [i](const std::vector<StringRef> &lines) { return i < lines.size() ? lines[i] : "\n"; };
    if (lineOf(expected) == lineOf(actual)) continue;
    const Line want = parse(lineOf(expected));
    const Line got = parse(lineOf(actual));
    const std::vector<Line> others = {parse(lineOf(rounded[0])), parse(lineOf(rounded[1]))};
    Agreement agreement = comparer.compare(want, got, others);
    if (agreement >= Agreement::Unstable && !versions.reversed.empty()) {
      // Thread order may explain other numbers. Other words, such as a failed check, it can only put in doubt.
      const bool dependsOnOrder = comparer.compare(want, parse(lineOf(reversed)), {}) != Agreement::Close;
      if (dependsOnOrder) agreement = want.words == got.words ? Agreement::Unordered : Agreement::Unstable;
    }
    result.onlyNumbersDiffer &= want.words == got.words;
    if (agreement == result.agreement) ++result.mismatches;
    if (agreement <= result.agreement) continue;
    result.agreement = agreement;
    result.mismatches = 1;
    result.first = {i + 1, 0, quoted(expected, i), quoted(actual, i)};
  }
  return result;
}

} // namespace cu2asc::verify
