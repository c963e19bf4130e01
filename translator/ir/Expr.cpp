#include "translator/ir/Expr.h"

#include <algorithm>

namespace cu2asc::ir {

std::string_view nameOf(Op op) {
  constexpr std::string_view kNames[] = {
      "constant", "variable", "builtin", "address", "load", "offset", "retype", "convert", "bitcast", "select", "call",
      "target",   "neg",      "abs",     "not",     "add",  "sub",    "mul",    "div",     "rem",     "min",    "max",
      "and",      "or",       "xor",     "shl",     "shr",  "lt",     "le",     "gt",      "ge",      "eq",     "ne"};
  return kNames[static_cast<int>(op)];
}

std::optional<std::pair<const Object *, std::int64_t>> fixedAddress(const ExprPtr &address) {
  if (address->object) return std::pair(address->object, 0);
  if (address->op != Op::Offset || !address->operands[0]->object || !address->operands[1]->isConstant())
    return std::nullopt;
  return std::pair(address->operands[0]->object, address->operands[1]->integer());
}

const ExprPtr &rootOf(const ExprPtr &address) {
  return address->op == Op::Offset ? rootOf(address->operands[0]) : address;
}

bool equal(const ExprPtr &a, const ExprPtr &b) {
  if (a == b) return true;
  const auto ownFields = [](const Expr &e) {
    return std::tie(e.op, e.type, e.bits, e.builtin, e.isVolatile, e.variable, e.object, e.text);
  };
  return ownFields(*a) == ownFields(*b) && std::ranges::equal(a->operands, b->operands, equal);
}

} // namespace cu2asc::ir
