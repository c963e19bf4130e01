#include "translator/cases/Formula.h"

#include <cmath>

namespace cu2asc::cases {
namespace {

constexpr int kMostNesting = 64;

bool startsName(char character) { return llvm::isAlpha(character) || character == '_'; }
bool continuesName(char character) { return llvm::isAlnum(character) || character == '_' || character == '.'; }

class Evaluator {
public:
  Evaluator(std::string_view text, const Sizes &sizes) : whole_(text), rest_(text), sizes_(sizes) {}

  std::vector<Number> all() {
    std::vector<Number> numbers = list();
    if (!rest_.ltrim().empty()) fail("'" + rest_.ltrim().take_front(20).str() + "' is unexpected");
    return numbers;
  }

private:
  [[noreturn]] void fail(const std::string &problem) const {
    throw BadCase("in '" + whole_.take_front(80).str() + "', " + problem);
  }

  bool take(llvm::StringRef token) { return (rest_ = rest_.ltrim()).consume_front(token); }

  std::vector<Number> list() {
    std::vector<Number> numbers;
    do numbers.push_back(sum());
    while (take(","));
    return numbers;
  }

  Number combine(Number a, char operation, Number b) const {
    const bool isInteger = a.isInteger && b.isInteger;
    if (operation == '+') return {a.value + b.value, isInteger};
    if (operation == '-') return {a.value - b.value, isInteger};
    if (operation == '*') return {a.value * b.value, isInteger};
    if (b.value == 0) fail("a divisor is 0");
    const long double remainder = std::fmod(a.value, b.value);
    return {operation == '%' ? remainder : (a.value - (isInteger ? remainder : 0)) / b.value, isInteger};
  }

  Number chain(llvm::StringRef operations, Number (Evaluator::*operand)()) {
    Number result = (this->*operand)();
    while (!(rest_ = rest_.ltrim()).empty() && operations.contains(rest_.front())) {
      const char operation = rest_.front();
      rest_ = rest_.drop_front();
      result = combine(result, operation, (this->*operand)());
    }
    return result;
  }

  Number sum() { return chain("+-", &Evaluator::product); }
  Number product() { return chain("*/%", &Evaluator::nested); }

  Number nested() {
    if (++nesting_ > kMostNesting) fail("the nesting is deeper than the limit of " + std::to_string(kMostNesting));
    const Number number = operand();
    --nesting_;
    return number;
  }

  std::vector<Number> bracketed(std::size_t count) {
    std::vector<Number> numbers = list();
    if (!take(")")) fail("a ')' is missing");
    if (numbers.size() != count) fail("the brackets must hold " + std::string(count == 1 ? "one value" : "two values"));
    return numbers;
  }

  Number operand() {
    if (take("-")) return combine({-1}, '*', nested());
    if (take("(")) return bracketed(1).front();
    if (rest_.empty()) fail("a value is missing");
    if (!startsName(rest_.front())) return literal();
    const std::string name = rest_.take_while(continuesName).str();
    rest_ = rest_.drop_front(name.size());
    if (take("(")) return call(name, bracketed(2));
    if (const auto size = sizes_.find(name); size != sizes_.end()) return {static_cast<long double>(size->second)};
    if (name == "true" || name == "false") return {name == "true" ? 1.0L : 0.0L};
    if (name == "inf" || name == "nan") return {name == "inf" ? INFINITY : NAN, false};
    fail("'" + name + "' is no size; give it with --size " + name + "=N");
  }

  Number call(const std::string &name, const std::vector<Number> &arguments) const {
    const Number a = arguments[0], b = arguments[1];
    if (name == "min" || name == "max") return (a.value < b.value) == (name == "min") ? a : b;
    if (name != "cdiv") fail("'" + name + "' is not min, max or cdiv");
    return {std::ceil(combine({a.value, false}, '/', b).value)};
  }

  Number literal() {
    const std::string text = rest_.take_front(64).str();
    char *end = nullptr;
    const long double value = llvm::isDigit(text[0]) || text[0] == '.' ? std::strtold(text.c_str(), &end) : 0;
    if (end == nullptr || end == text.c_str()) fail("'" + text.substr(0, 20) + "' is no value");
    const llvm::StringRef digits(text.c_str(), end - text.c_str());
    rest_ = rest_.drop_front(digits.size());
    const bool isInteger = digits.find_first_of(digits.starts_with_insensitive("0x") ? ".pP" : ".eE") == digits.npos;
    if (!isInteger) rest_.consume_front("f");
    return {value, isInteger};
  }

  llvm::StringRef whole_, rest_;
  const Sizes &sizes_;
  int nesting_ = 0;
};

} // namespace

std::vector<Number> evaluate(std::string_view formulas, const Sizes &sizes) { return Evaluator(formulas, sizes).all(); }

std::set<std::string> namesIn(std::string_view formulas) {
  std::set<std::string> names;
  for (llvm::StringRef rest = formulas; !(rest = rest.drop_until(continuesName)).empty();) {
    const llvm::StringRef word = rest.take_while(continuesName);
    if (startsName(word.front())) names.insert(word.str());
    rest = rest.drop_front(word.size());
  }
  return names;
}

} // namespace cu2asc::cases
