// Scalar values.
#include "translator/import/Importer.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cu2asc::import {
namespace {

using namespace clang;

std::optional<Op> operationOf(BinaryOperatorKind kind) {
  static const std::map<BinaryOperatorKind, Op> kOperations = {
      {BO_Add, Op::Add}, {BO_Sub, Op::Sub}, {BO_Mul, Op::Mul}, {BO_Div, Op::Div}, {BO_Rem, Op::Rem}, {BO_And, Op::And},
      {BO_Or, Op::Or},   {BO_Xor, Op::Xor}, {BO_Shl, Op::Shl}, {BO_Shr, Op::Shr}, {BO_LT, Op::Lt},   {BO_LE, Op::Le},
      {BO_GT, Op::Gt},   {BO_GE, Op::Ge},   {BO_EQ, Op::Eq},   {BO_NE, Op::Ne}};
  if (BinaryOperator::isCompoundAssignmentOp(kind)) kind = BinaryOperator::getOpForCompoundAssignment(kind);
  const auto found = kOperations.find(kind);
  return found == kOperations.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

const Expr *stripped(const Expr *expr) {
  while (true) {
    expr = expr->IgnoreParens();
    if (const auto *full = dyn_cast<FullExpr>(expr))
      expr = full->getSubExpr();
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expr))
      expr = argument->getExpr();
    else if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(expr))
      expr = substituted->getReplacement();
    else if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expr))
      expr = rewritten->getSemanticForm();
    else if (const auto *property = dyn_cast<PseudoObjectExpr>(expr); property && property->getResultExpr())
      expr = property->getResultExpr();
    else
      return expr;
  }
}

ExprPtr Importer::foldedValue(const Expr *expr) {
  Expr::EvalResult result;
  const auto type = scalarType(expr->getType(), context());
  if (!type || !expr->EvaluateAsRValue(result, context()) || result.HasSideEffects || result.HasUndefinedBehavior)
    return nullptr;
  if (result.Val.isInt()) return ir::constant(*type, result.Val.getInt().extOrTrunc(64).getZExtValue());
  if (result.Val.isFloat()) return ir::constant(*type, result.Val.getFloat().bitcastToAPInt().getZExtValue());
  return result.Val.isLValue() && result.Val.isNullPointer() ? ir::constant(*type, 0) : nullptr;
}

ExprPtr Importer::value(const Expr *expr) {
  constexpr unsigned kMaxNesting = 1000;
  const llvm::SaveAndRestore deeper(nesting_, nesting_ + 1);
  if (nesting_ > kMaxNesting)
    refuse("kernel-too-large", expr->getExprLoc(),
           "this expression nests over " + std::to_string(kMaxNesting) + " deep");
  expr = stripped(expr);
  if (expr->isGLValue()) return read(place(expr), typeOf(expr));
  if (const auto *conversion = dyn_cast<CastExpr>(expr)) return castValue(*conversion);
  if (const auto *unary = dyn_cast<UnaryOperator>(expr)) return unaryValue(*unary);
  if (const auto *binary = dyn_cast<BinaryOperator>(expr)) return binaryValue(*binary);
  if (const auto *called = dyn_cast<CallExpr>(expr)) return call(*called);
  if (const auto *conditional = dyn_cast<AbstractConditionalOperator>(expr))
    return choose(
        conditionOf(*conditional), [&] { return value(conditional->getTrueExpr()); },
        [&] { return value(conditional->getFalseExpr()); });
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expr)) return value(member->getExpr());
  if (const auto *list = dyn_cast<InitListExpr>(expr); list && list->getNumInits() == 1) return value(list->getInit(0));
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(expr); opaque && opaque_.contains(opaque)) return opaque_[opaque];
  if (isa<CXXThisExpr>(expr)) return frame_->self;
  if (isa<ArrayInitIndexExpr>(expr)) return ir::convert(typeOf(expr), arrayIndex_);
  if (const auto *block = dyn_cast<StmtExpr>(expr)) {
    const CompoundStmt *body = block->getSubStmt();
    for (const Stmt *stmt : llvm::drop_end(body->body())) statement(stmt);
    if (const auto *last = dyn_cast<Expr>(body->body_back())) return value(last);
  }
  if (const auto *made = dyn_cast<CXXNewExpr>(expr)) {
    if (!made->getOperatorNew()->isReservedGlobalPlacementOperator() || made->isArray())
      refuse("device-heap", expr->getExprLoc(), "'new' cannot be used in a kernel on this target");
    const ExprPtr address = pin(value(made->getPlacementArg(0)));
    if (made->getInitializer()) initialize({address}, made->getAllocatedType(), made->getInitializer());
    return address;
  }
  if (ExprPtr folded = foldedValue(expr)) return folded;
  typeOf(expr);
  refuseConstruct(expr, std::string("this expression (") + expr->getStmtClassName() + ")");
}

std::vector<ExprPtr> Importer::values(llvm::ArrayRef<const Expr *> exprs) {
  std::vector<Held> held;
  for (const Expr *expr : exprs) held.push_back(hold(value(expr)));
  std::vector<ExprPtr> result(held.size());
  for (std::size_t i = held.size(); i-- > 0;) result[i] = release(held[i]);
  return result;
}

ExprPtr Importer::castValue(const CastExpr &cast) {
  const Expr *operand = cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    if (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(stripped(operand)) && operand->getType().isConstQualified())
      if (ExprPtr folded = foldedValue(&cast)) return folded;
    // Choosing between values, not addresses, lets both sides stay in registers.
    if (const auto *conditional = dyn_cast<ConditionalOperator>(stripped(operand)))
      return choose(
          conditionOf(*conditional), [&] { return value(conditional->getTrueExpr()); },
          [&] { return value(conditional->getFalseExpr()); });
    return value(operand);
  case CK_LValueToRValueBitCast: return read(place(operand), typeOf(&cast));
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay: return place(operand).address;
  case CK_NullToPointer: return ir::constant(Type::Pointer, 0);
  case CK_NoOp:
  case CK_BitCast:
  case CK_AddressSpaceConversion:
  case CK_UserDefinedConversion: return value(operand);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: return baseAddress(cast, value(operand));
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_IntegralToPointer:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
    if (!isScalar(operand->getType())) // A long double literal, say.
      if (ExprPtr folded = foldedValue(&cast)) return folded;
    return ir::convert(typeOf(&cast), value(operand));
  default: refuseConstruct(&cast, std::string("this conversion (") + cast.getCastKindName() + ")");
  }
}

ExprPtr Importer::unaryValue(const UnaryOperator &expr) {
  const Expr *operand = expr.getSubExpr();
  switch (expr.getOpcode()) {
  case UO_AddrOf:
    if (typeOf(&expr) == Type::Pointer) return place(operand).address;
    return ir::constant(Type::I64, context().getFieldOffset(cast<DeclRefExpr>(operand)->getDecl()) / 8);
  case UO_Plus: return value(operand);
  case UO_Minus: return ir::unary(Op::Neg, value(operand));
  case UO_Not:
  case UO_LNot: return ir::unary(Op::Not, value(operand));
  case UO_PostInc:
  case UO_PostDec: {
    const Place target = place(operand);
    const ExprPtr old = pin(read(target, typeOf(operand)), "old");
    increment(expr, target, old);
    return old;
  }
  default: refuseConstruct(&expr, "the operator '" + UnaryOperator::getOpcodeStr(expr.getOpcode()).str() + "'");
  }
}

ExprPtr Importer::binaryValue(const BinaryOperator &expr) {
  const auto right = [&] { return value(expr.getRHS()); };
  switch (expr.getOpcode()) {
  case BO_Comma: discard(expr.getLHS()); return right();
  case BO_LAnd: return choose(value(expr.getLHS()), right, [] { return ir::boolean(false); });
  case BO_LOr: return choose(value(expr.getLHS()), [] { return ir::boolean(true); }, right);
  default:
    const std::vector<ExprPtr> operands = values({expr.getLHS(), expr.getRHS()});
    return arithmetic(expr, operands[0], operands[1]);
  }
}

ExprPtr Importer::arithmetic(const BinaryOperator &expr, ExprPtr left, ExprPtr right) {
  const auto op = operationOf(expr.getOpcode());
  if (!op) refuseConstruct(&expr, "the operator '" + expr.getOpcodeStr().str() + "'");
  if (ir::isComparison(*op) || (left->type != Type::Pointer && right->type != Type::Pointer))
    return ir::binary(*op, left, *op == Op::Shl || *op == Op::Shr ? right : ir::convert(left->type, right));
  const Expr *pointer = left->type == Type::Pointer ? expr.getLHS() : expr.getRHS();
  const std::uint64_t scale = sizeOf(pointer->getType()->getPointeeType(), context());
  if (left->type == right->type) {
    const ExprPtr bytes = ir::binary(Op::Sub, ir::convert(Type::I64, left), ir::convert(Type::I64, right));
    return ir::binary(Op::Div, bytes, static_cast<std::int64_t>(scale));
  }
  if (right->type == Type::Pointer) std::swap(left, right);
  if (*op == Op::Sub || right->type == Type::Bool) right = ir::convert(Type::I64, right);
  return ir::offset(left, *op == Op::Sub ? ir::unary(Op::Neg, right) : right, scale);
}

ExprPtr Importer::conditionOf(const AbstractConditionalOperator &expr) {
  if (const auto *shorthand = dyn_cast<BinaryConditionalOperator>(&expr)) {
    const Expr *common = shorthand->getCommon();
    opaque_[shorthand->getOpaqueValue()] = pin(common->isGLValue() ? place(common).address : value(common));
  }
  return value(expr.getCond());
}

ExprPtr Importer::choose(const ExprPtr &condition, llvm::function_ref<ExprPtr()> ifTrue,
                         llvm::function_ref<ExprPtr()> ifFalse) {
  if (condition->isConstant()) return condition->is(0) ? ifFalse() : ifTrue();
  ExprPtr first;
  ExprPtr second;
  ir::Block body = capture([&] { first = ifTrue(); });
  ir::Block otherwise = capture([&] { second = ifFalse(); });
  if (body.empty() && otherwise.empty()) return ir::select(condition, first, second);
  const ir::Variable *chosen = kernel_.temporary("chosen", first->type);
  ir::append(body, capture([&] { emit(ir::assign(chosen, first)); }));
  ir::append(otherwise, capture([&] { emit(ir::assign(chosen, second)); }));
  emit(ir::branch(condition, std::move(body), std::move(otherwise)));
  return ir::read(chosen);
}

void Importer::discard(const Expr *expr) {
  expr = stripped(expr);
  const auto *binary = dyn_cast<BinaryOperator>(expr);
  const auto *unary = dyn_cast<UnaryOperator>(expr);
  if (binary && binary->isAssignmentOp()) {
    assignment(*binary, false);
  } else if (binary && binary->isCommaOp()) {
    discard(binary->getLHS());
    discard(binary->getRHS());
  } else if (unary && unary->isIncrementDecrementOp()) {
    const Place target = place(unary->getSubExpr());
    increment(*unary, target, read(target, typeOf(unary)));
  } else if (const auto *conditional = dyn_cast<ConditionalOperator>(expr)) {
    const ExprPtr condition = value(conditional->getCond());
    if (condition->isConstant())
      return discard(condition->is(0) ? conditional->getFalseExpr() : conditional->getTrueExpr());
    ir::Block body = capture([&] { discard(conditional->getTrueExpr()); });
    emit(ir::branch(condition, std::move(body), capture([&] { discard(conditional->getFalseExpr()); })));
  } else if (const auto *conversion = dyn_cast<CastExpr>(expr); conversion && expr->getType()->isVoidType()) {
    discard(conversion->getSubExpr());
  } else if (const auto *called = dyn_cast<CallExpr>(expr)) {
    call(*called);
  } else if (const auto *block = dyn_cast<StmtExpr>(expr)) {
    statement(block->getSubStmt());
  } else if (isa<CXXDeleteExpr>(expr)) {
    refuse("device-heap", expr->getExprLoc(), "'delete' cannot be used in a kernel on this target");
  } else if (!isa<DeclRefExpr, CXXScalarValueInitExpr>(expr)) {
    expr->isPRValue() && !expr->getType()->isRecordType() ? void(value(expr)) : void(place(expr));
  }
}

} // namespace cu2asc::import
