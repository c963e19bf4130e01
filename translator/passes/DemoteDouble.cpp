#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"
#include "translator/target/DeviceFunctions.h"

namespace cu2asc::ir {
namespace {

class Demoter {
public:
  explicit Demoter(const Kernel &kernel) : kernel_(kernel) {}

  Block demote(Stmt stmt) {
    const bool reachesMemory = stmt.is(Stmt::Kind::Store) || stmt.is(Effect::Atomic) || stmt.is(Effect::Print);
    for (ExprPtr &operand : stmt.operands)
      operand = reachesMemory ? convert(operand->type, demote(operand)) : demote(operand);
    const Variable *wide = stmt.target;
    if (!wide || wide->type != Type::F64) return only(std::move(stmt));
    if (!reachesMemory) {
      stmt.target = narrowed(wide);
      return only(std::move(stmt));
    }
    stmt.target = kernel_.temporary(wide->name, Type::F64);
    return {stmt, assign(narrowed(wide), convert(Type::F32, read(stmt.target)))};
  }

private:
  const Variable *narrowed(const Variable *wide) {
    const Variable *&narrow = variables_[wide];
    if (!narrow) narrow = kernel_.add(Variable{.name = wide->name, .type = Type::F32, .temporary = wide->temporary});
    return narrow;
  }

  ExprPtr demote(const ExprPtr &expr) {
    const Type type = expr->type == Type::F64 ? Type::F32 : expr->type;
    if (expr->variable && type != expr->type) return read(narrowed(expr->variable));
    const std::string floatFunction = expr->op == Op::Call ? findDeviceFunction(expr->text)->demoted : "";
    const bool needsDoubles = expr->op == Op::Bitcast || (expr->op == Op::Call && floatFunction.empty());
    std::vector<ExprPtr> operands;
    for (const ExprPtr &operand : expr->operands)
      operands.push_back(needsDoubles ? convert(operand->type, demote(operand)) : demote(operand));
    if (!floatFunction.empty()) return call(type, findDeviceFunction(floatFunction)->name, std::move(operands));
    return convert(type, expr->op == Op::Convert ? operands[0] : rebuild(expr, std::move(operands)));
  }

  const Kernel &kernel_;
  llvm::DenseMap<const Variable *, const Variable *> variables_;
};

} // namespace

void demoteDouble(Kernel &kernel) {
  Demoter demoter(kernel);
  expandEachStmt(kernel.body, [&](Stmt stmt) { return demoter.demote(std::move(stmt)); });
}

} // namespace cu2asc::ir
