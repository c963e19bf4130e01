#include "translator/ir/Verify.h"

#include "translator/ir/Dump.h"
#include "translator/ir/Walk.h"

#include <llvm/Support/raw_ostream.h>

namespace cu2asc::ir {
namespace {

bool isWellTyped(const Expr &expr) {
  const auto typeOf = [&](std::size_t index) { return expr.operands.at(index)->type; };
  switch (expr.op) {
  case Op::Load: return isPointer(typeOf(0));
  case Op::Offset: return isPointer(typeOf(0)) && isInteger(typeOf(1));
  case Op::Bitcast: return sizeOf(typeOf(0)) == sizeOf(expr.type);
  case Op::Select: return typeOf(0) == Type::Bool && typeOf(1) == typeOf(2);
  case Op::Shl:
  case Op::Shr: return isInteger(typeOf(0)) && isInteger(typeOf(1));
  default: return expr.op < Op::Add || typeOf(0) == typeOf(1);
  }
}

bool isWellTyped(const Stmt &stmt) {
  switch (stmt.kind) {
  case Stmt::Kind::Assign: return stmt.target->type == stmt.operands.at(0)->type;
  case Stmt::Kind::Store: return isPointer(stmt.operands.at(0)->type);
  case Stmt::Kind::If:
  case Stmt::Kind::While: return stmt.operands.at(0)->type == Type::Bool;
  default: return true;
  }
}

} // namespace

void verify(const Kernel &kernel, std::string_view afterPass) {
  static const bool dumping = std::getenv("CU2ASC_DUMP_IR") != nullptr;
  if (dumping) llvm::errs() << "=== " << kernel.name << " after " << afterPass << "\n" << dump(kernel.body);
  const auto fail = [&](const std::string &what) {
    throw std::logic_error("ill-typed IR in '" + kernel.name + "' after " + std::string(afterPass) + ": " + what);
  };
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (!isWellTyped(stmt)) fail(dump(Block{stmt}));
  });
  forEachNode(kernel.body, [&](const ExprPtr &node) {
    if (!isWellTyped(*node)) fail(dump(node));
  });
}

} // namespace cu2asc::ir
