#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/scalar/Steps.h"

namespace cu2asc::scalar {

using namespace ir;

void legalizeScalars(Kernel &kernel) {
  const auto isNarrow = [](Type type) { return type == Type::F16 || type == Type::BF16; };
  rewrite(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op == Op::Load && storedType(node->type) != node->type)
      return bitcast(node->type, load(storedType(node->type), node->operands[0], node->isVolatile));
    if (node->op < Op::Neg || !isNarrow(node->operands[0]->type)) return nullptr;
    // Float has over twice the precision, so rounding twice gives the same result as rounding once.
    std::vector<ExprPtr> widened;
    for (const ExprPtr &operand : node->operands) widened.push_back(convert(Type::F32, operand));
    return convert(node->type, rebuild(node, std::move(widened)));
  });
  editEachStmt(kernel.body, [](Stmt &stmt) {
    if (stmt.is(Stmt::Kind::Store)) stmt.operands[1] = bitcast(storedType(stmt.operands[1]->type), stmt.operands[1]);
  });
}

} // namespace cu2asc::scalar
