// Expressions: each operation becomes the instruction or helper that `rules/vector/` gives for it.
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Vectorizer.h"
#include "translator/vector/WideValues.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

void replaceAll(std::string &text, const std::string &from, const std::string &to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

} // namespace

bool isTensor(const ExprPtr &expr) {
  return expr->variable ? expr->variable->lanes : expr->text == "$0[$1]" && isTensor(expr->operands[0]);
}

std::string memoryTypeName(Type type) {
  if (isInteger(type) && type != Type::U32)
    return (isSigned(type) ? "int" : "uint") + std::to_string(bitsOf(type)) + "_t";
  return type == Type::F16 ? "half" : type == Type::BF16 ? "bfloat16_t" : type == Type::F32 ? "float" : "int32_t";
}

void Vectorizer::emit(Stmt stmt, unsigned marks) {
  stmt.marks |= marks;
  stmt.place = place_;
  out_->push_back(std::move(stmt));
}

std::string Vectorizer::useScratch(unsigned tensors, bool laneNumbers) {
  ScratchNeeds &needs = context_.isWide ? resources_.wideScratch : resources_.scratch;
  needs = {true, needs.laneNumbers || laneNumbers, std::max(needs.tensors, tensors)};
  return context_.isWide ? "wideScratch" : "scratch";
}

ExprPtr Vectorizer::newTensor(Type type) {
  resources_.usesMasks |= type == Type::Bool;
  return read(kernel_.add(Variable{.type = *laneType(type), .temporary = true, .lanes = true}));
}

ExprPtr Vectorizer::tensorOf(const ExprPtr &expr, const ExprPtr &dst) {
  ExprPtr tensor = isTensor(expr) ? expr : tensors_.lookup(expr->variable);
  const auto known = llvm::find_if(context_.computed, [&](const auto &entry) { return equal(entry.first, expr); });
  if (!tensor && known != context_.computed.end()) tensor = known->second;
  if (!tensor) {
    tensor = compute(expr, dst);
    if (!dst) context_.computed.emplace_back(expr, tensor);
  }
  return !dst || equal(tensor, dst) ? tensor : instruction("copy", tensor->type, tensor->type, {tensor}, dst);
}

ExprPtr Vectorizer::compute(const ExprPtr &expr, const ExprPtr &dst) {
  if (!laneType(expr->type)) throw Unsupported{place_, "it needs 64-bit values that differ between threads"};
  if (!varies(expr)) return instruction("broadcast", expr->type, expr->type, {expr}, dst);
  if (const auto strides = isInteger(expr->type) ? shapes_.stridesOf(expr) : std::nullopt)
    return ramp(expr, *strides, dst);
  if (const ExprPtr narrower = withoutWideSteps(expr, shapes_)) return tensorOf(narrower, dst);
  if (expr->op == Op::Convert && expr->operands[0]->type == Type::F16 && isInteger(expr->type) &&
      expr->type != Type::I32)
    return instruction("convert", Type::F32, expr->type, {convert(Type::F32, expr->operands[0])}, dst);

  const std::string op = expr->op == Op::Call ? expr->text : std::string(nameOf(expr->op));
  const Type type = expr->operands[expr->op == Op::Select ? 1 : 0]->type;
  const bool fitsLanes =
      llvm::all_of(expr->operands, [&](const ExprPtr &operand) { return laneType(operand->type).has_value(); });
  if (const ExprPtr result = fitsLanes ? instruction(op, type, expr->type, expr->operands, dst) : nullptr)
    return result;
  if (anyNode(expr, [](const Expr &node) { return node.type == Type::F64; }))
    throw Unsupported{place_, "it computes in double"};
  return computeByLanes(operandsInOneLane(expr), "'" + op + "' on " + std::string(nameOf(type)));
}

ExprPtr Vectorizer::rowsOf(const Strides &strides) const {
  const ExprPtr zero = constant(Type::I32, 0);
  const bool isOneRow =
      !context_.lanes.width ||
      Polynomial::ideal(strides.row) == Polynomial::ideal(strides.column) * Polynomial::ideal(context_.lanes.width);
  const ExprPtr width = isOneRow ? nullptr : context_.lanes.width;
  return targetValue(Type::I64, "cu2asc::Rows{$0, $1, $2}",
                     {brief(strides.column), width ? brief(strides.row) : zero, width ? width : zero});
}

std::optional<Strides> Vectorizer::elementStrides(const ExprPtr &address, Type type) const {
  const auto bytes = shapes_.stridesOf(address);
  if (!bytes || !laneType(type)) return std::nullopt;
  const Strides strides{inElements(bytes->column, type), inElements(bytes->row, type)};
  return strides.column && strides.row ? std::optional(strides) : std::nullopt;
}

ExprPtr Vectorizer::ramp(const ExprPtr &expr, const Strides &strides, const ExprPtr &dst) {
  const ExprPtr first = convert(Type::I32, context_.lanes.atFirstLane(expr));
  if (!context_.lanes.width)
    return instruction("ramp", Type::I32, Type::I32, {first, convert(Type::I32, strides.column)}, dst);
  const ExprPtr result = dst ? dst : newTensor(Type::I32);
  resources_.headers.insert("cu2asc/lane_rows.h");
  emit(targetStatement("cu2asc::RampRows($0, $1, $2, " + useScratch(1, true) + ", $3);",
                       {result, first, rowsOf(strides), context_.count}),
       kDefines | kCompute);
  return result;
}

ExprPtr Vectorizer::instruction(std::string_view op, Type type, Type result, std::vector<ExprPtr> operands,
                                const ExprPtr &dst) {
  // Prefer the rule that takes the most scalars as they are; the others are broadcast.
  unsigned uniform = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) uniform |= varies(operands[i]) ? 0 : 1U << i;
  const VectorRule *rule = nullptr;
  std::string scalars;
  for (unsigned subset = uniform;; subset = (subset - 1) & uniform) {
    scalars.clear();
    for (std::size_t i = 0; i < operands.size(); ++i)
      if ((subset >> i & 1) != 0) scalars += static_cast<char>('a' + i);
    if ((rule = rules_.find(op, type, result, scalars)) || subset == 0) break;
  }
  if (!rule) return nullptr;
  const bool copies = llvm::StringRef(rule->emit).starts_with("cu2asc::CopyLanes(");
  if (copies && op != "copy" && laneType(type) == laneType(result)) return tensorOf(operands[0], dst);

  for (std::size_t i = 0; i < operands.size(); ++i) {
    ExprPtr &operand = operands[i];
    if (!llvm::is_contained(scalars, 'a' + i))
      operand = tensorOf(operand);
    else if (operand->type == Type::BF16)
      operand = convert(Type::F32, operand);
  }
  const bool overlaps =
      dst && !rule->inPlace && llvm::any_of(operands, [&](const ExprPtr &operand) { return equal(operand, dst); });
  const ExprPtr written = dst && !overlaps ? dst : newTensor(result);
  emitRule(*rule, written, operands, kDefines | (op != "copy" ? 0 : context_.isNarrowed ? kCopy : kCopy | kAllLanes));
  return overlaps ? tensorOf(written, dst) : written;
}

void Vectorizer::emitRule(const VectorRule &rule, const ExprPtr &dst, const std::vector<ExprPtr> &operands,
                          unsigned marks) {
  std::string text = rule.emit + ";";
  std::vector<ExprPtr> all{dst};
  for (const ExprPtr &operand : operands) {
    replaceAll(text, std::string("{") + static_cast<char>('a' + all.size() - 1) + "}",
               "$" + std::to_string(all.size()));
    all.push_back(operand);
  }
  replaceAll(text, "{dst}", "$0");
  if (text.find("{scratch}") != std::string::npos)
    replaceAll(text, "{scratch}", useScratch(rule.scratch, rule.laneNumbers));
  replaceAll(text, "{count}", "$" + std::to_string(all.size()));
  all.push_back(context_.count);
  if (!rule.header.empty()) resources_.headers.insert(rule.header);
  emit(targetStatement(text, std::move(all)),
       marks | kCompute | (rule.inPlace ? kInPlace : 0) |
           (rule.header.empty() || rule.emit.starts_with("AscendC::") ? kUnordered : 0));
}

ExprPtr Vectorizer::helperCall(const char *header, Type type, const std::string &function,
                               std::vector<ExprPtr> arguments, bool isMasked) {
  constexpr unsigned kHelperScratch = 4;
  resources_.headers.insert(header);
  if (isMasked && context_.mask) arguments.push_back(context_.mask);
  std::string text = function + "(";
  for (std::size_t i = 0; i < arguments.size(); ++i) text += "$" + std::to_string(i) + ", ";
  text += useScratch(kHelperScratch, true) + ", $" + std::to_string(arguments.size()) + ")";
  arguments.push_back(context_.count);
  return targetValue(type, text, std::move(arguments));
}

void Vectorizer::emitHelper(const char *header, const std::string &function, std::vector<ExprPtr> arguments,
                            bool isMasked, unsigned marks) {
  const ExprPtr call = helperCall(header, Type::I32, function, std::move(arguments), isMasked);
  emit(targetStatement(call->text + ";", call->operands), marks | kCompute);
}

} // namespace cu2asc::vector
