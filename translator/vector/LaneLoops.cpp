// What the vector unit lacks runs on the scalar unit, one active lane at a time, over the same tensors.
#include "translator/ir/Build.h"
#include "translator/vector/Vectorizer.h"

namespace cu2asc::vector {

using namespace ir;

ExprPtr Vectorizer::inOneLane(const ExprPtr &expr) {
  if (!varies(expr)) return expr;
  const LaneSpace &lanes = context_.lanes;
  if (lanes.isPosition(*expr)) {
    const ExprPtr lane = targetValue(Type::U32, "each.lane");
    return convert(expr->type,
                   lanes.width ? binary(expr->variable == lanes.column ? Op::Rem : Op::Div, lane, lanes.width) : lane);
  }
  const bool isAffine = isInteger(expr->type) && !isTensor(expr) && shapes_.stridesOf(expr);
  if (!laneType(expr->type) || isAffine) return operandsInOneLane(expr);
  const ExprPtr tensor = tensorOf(expr);
  if (expr->type == Type::Bool) return targetValue(Type::Bool, "cu2asc::LaneIsSet($0, each.lane)", {tensor});
  return convert(expr->type, targetValue(tensor->type, "$0.GetValue(each.lane)", {tensor}));
}

ExprPtr Vectorizer::operandsInOneLane(const ExprPtr &expr) {
  if (expr->type == Type::F64 && expr->op != Op::Convert) throw Unsupported{place_, "it computes in double"};
  std::vector<ExprPtr> operands;
  for (const ExprPtr &operand : expr->operands) operands.push_back(inOneLane(operand));
  return rebuild(expr, std::move(operands));
}

Stmt Vectorizer::setLane(const ExprPtr &tensor, const ExprPtr &value) {
  return targetStatement("$0.SetValue(each.lane, $1);", {tensor, convert(tensor->type, value)});
}

void Vectorizer::emitLaneLoop(Block body, const std::string &what) {
  hasLaneLoops_ = true;
  resources_.headers.insert("cu2asc/lane_loop.h");
  diagnostics_.add("lane-loop", place_, what + " runs one lane at a time");
  std::vector<ExprPtr> operands{context_.count};
  if (context_.mask) operands.push_back(context_.mask);
  emit(repeat(std::string("for (cu2asc::LaneLoop each(") + (context_.mask ? "$1, $0" : "$0") +
                  "); each.More(); each.Next())",
              std::move(body), operands),
       kCompute);
}

ExprPtr Vectorizer::computeByLanes(const ExprPtr &scalar, const std::string &what) {
  const ExprPtr result = newTensor(scalar->type == Type::Bool ? Type::I32 : scalar->type);
  emitLaneLoop({setLane(result, scalar)}, what);
  return scalar->type == Type::Bool ? instruction("convert", Type::I32, Type::Bool, {result}, nullptr) : result;
}

} // namespace cu2asc::vector
