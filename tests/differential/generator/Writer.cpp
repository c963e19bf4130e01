#include "tests/differential/generator/Writer.h"

#include <algorithm>

namespace cu2asc::differential {
namespace {

constexpr std::string_view kTypeLetters = "biulqscfdhB";
constexpr int kDeepestBlock = 3;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool contains(std::string_view text, char letter) { return text.find(letter) != std::string_view::npos; }

bool fitsPalette(std::string_view pattern, std::string_view palette) {
  for (size_t at = pattern.find('$'); at != std::string_view::npos; at = pattern.find('$', at + 1)) {
    if (contains(kTypeLetters, pattern[at + 1]) && !contains(palette, pattern[at + 1])) return false;
  }
  return true;
}

bool hasBlock(std::string_view pattern) {
  return contains(pattern, "$@") || contains(pattern, "$L") || contains(pattern, "$=");
}

/// Every kernel and function has an `int n`. It is no constant, so the compiler cannot fold a cast that is out of
/// range.
std::string simplestOf(char type) {
  if (type == 'i') return "n";
  return type == 'b' ? "(n > 1)" : "(" + std::string(typeOf(type).name) + ")n";
}

Scope uniformPart(Scope scope) {
  std::erase_if(scope.operands, [](const Operand &operand) { return !operand.uniform; });
  return scope;
}

} // namespace

/// A pattern with the choices that all its holes share.
struct Writer::Binding {
  Pattern pattern;
  char type;
  std::string variable, name;
};

std::string Writer::freshName(std::string_view stem) { return std::string(stem) + std::to_string(names_++) + "_"; }

Code Writer::operand(char type, const Scope &scope, int depth) {
  std::vector<const Operand *> fitting;
  for (const Operand &operand : scope.operands) {
    // An operand with holes of its own could otherwise nest without end.
    if (operand.type == type && (depth >= 0 || !contains(operand.text, '$'))) fitting.push_back(&operand);
  }
  if (fitting.empty()) return {.text = simplestOf(type)};
  // The later ones are the inner and more varied ones.
  const int first = random_.below(fitting.size()), second = random_.below(fitting.size());
  return fill(fitting[std::max(first, second)]->text, type, scope, depth);
}

Code Writer::expression(char type, const Scope &scope, int depth) {
  Code code{.kind = Code::Kind::Expression, .type = type, .simplest = simplestOf(type)};
  const bool leaf = type == 'b' ? depth < -1 : depth <= 0 || random_.percent(20);
  if (leaf) return code << operand(type, scope, depth);
  std::string_view pattern;
  do pattern = random_.among(typeOf(type).expressions);
  while (!fitsPalette(pattern, scope.palette));
  return code << fill(pattern, type, scope, type == 'b' ? std::min(depth, 2) : depth);
}

Code Writer::fill(std::string_view pattern, char type, const Scope &scope, int depth) {
  return fill(Binding{{pattern}, type}, scope, depth);
}

Code Writer::fill(const Binding &binding, const Scope &scope, int depth) {
  Code code;
  std::string_view rest = binding.pattern.text;
  for (size_t at = rest.find('$'); at != std::string_view::npos; at = rest.find('$')) {
    const char hole = rest[at + 1];
    code << rest.substr(0, at);
    rest.remove_prefix(at + 2);
    switch (hole) {
    case 'T': code << expression(binding.type, scope, depth - 1); break;
    case 'V': code << binding.variable; break;
    case 'N': code << typeOf(binding.type).name; break;
    case 'K': code << random_.among(typeOf(binding.type).literals); break;
    case 'U': code << expression('i', uniformPart(scope), 1); break;
    case 'C': code << expression('b', uniformPart(scope), 1); break;
    case 'X': code << binding.name; break;
    case '#': code << std::to_string(1 + random_.below(9)); break;
    case '<': code << std::to_string(1 + random_.below(31)); break;
    case '@':
    case 'L':
    case '=': code << block(hole, binding, scope); break;
    default: code << expression(hole, scope, depth - 1);
    }
  }
  return code << rest;
}

Code Writer::block(char hole, const Binding &binding, const Scope &outer) {
  Scope inner = outer;
  ++inner.depth;
  inner.abilities &= hole == '=' ? ~kInLoop : ~kConverged;
  if (hole == 'L') inner.abilities |= kInLoop;
  if (const std::string_view offers = binding.pattern.offers; !offers.empty()) {
    const Operand offered{offers[0] == 'T' ? binding.type : offers[0],
                          replaceAll(std::string(offers.substr(1)), "$X", binding.name), false, hole == '='};
    inner.operands.insert(inner.operands.end(), 2, offered);
  }
  Code code = statements(1 + random_.below(2), inner);
  const std::string text = code.print();
  const bool tied = contains(text, binding.name) || contains(text, "break") || contains(text, "continue");
  if (!tied && (binding.pattern.needs & kTile) == 0) code.kind = Code::Kind::FreeBlock;
  return code;
}

Code Writer::statement(const Scope &scope) {
  std::vector<Operand> variables;
  std::ranges::copy_if(scope.operands, std::back_inserter(variables), &Operand::writable);
  const Operand variable = random_.among(variables);
  Binding binding{{}, variable.type, variable.text, freshName("x")};

  std::vector<const Pattern *> fitting;
  for (const Pattern &pattern : statementPatterns()) {
    const bool typeFits = (pattern.types.empty() || contains(pattern.types, variable.type)) &&
                          ((pattern.needs & kTile) == 0 || variable.type == scope.tileType);
    const bool hasRoom = scope.depth < kDeepestBlock || !hasBlock(pattern.text);
    if (typeFits && hasRoom && (pattern.needs & ~scope.abilities) == 0)
      fitting.insert(fitting.end(), pattern.weight, &pattern);
  }
  const int chance = (scope.abilities & kConverged) != 0 ? 85 : (scope.abilities & kRich) != 0 ? 65 : 40;
  const bool structured =
      !fitting.empty() && random_.percent(chance / (1 + scope.depth * scope.depth / 2) - 5 * scope.depth);
  if (structured)
    binding.pattern = *random_.among(fitting);
  else {
    do binding.pattern.text = random_.among(typeOf(variable.type).updates);
    while (!fitsPalette(binding.pattern.text, scope.palette));
  }
  Code code = fill(binding, scope, structured ? 2 : 3);
  code.kind = Code::Kind::Statement;
  return structured ? code : code << "\n";
}

Code Writer::statements(int count, const Scope &scope) {
  Code code;
  for (int i = 0; i < count; ++i) code << statement(scope);
  return code;
}

} // namespace cu2asc::differential
