// Lvalues, and reading and writing through them.
#include "translator/import/Importer.h"

#include <clang/AST/RecordLayout.h>

namespace cu2asc::import {

using namespace clang;

namespace {

/// Whether the expression names a part of a packed struct.
bool liesInPackedField(const Expr *expr) {
  expr = expr->IgnoreParenImpCasts();
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expr))
    return subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           liesInPackedField(subscript->getBase());
  const auto *member = dyn_cast<MemberExpr>(expr);
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && (isPacked(*field) || (!member->isArrow() && liesInPackedField(member->getBase())));
}

} // namespace

Place Importer::place(const Expr *expr) {
  Place found = findPlace(stripped(expr));
  found.isVolatile = expr->getType().isVolatileQualified();
  found.isPacked = found.isPacked || liesInPackedField(expr);
  return found;
}

Place Importer::findPlace(const Expr *expr) {
  const auto inTemporary = [&](const Expr *init, bool isExtended = false) -> Place {
    const ExprPtr address = allocate("t", init->getType(), true);
    initialize({address}, init->getType(), init);
    beginLifetime(isExtended ? frame_->locals : frame_->temporaries, address, init->getType());
    return {address};
  };
  if (expr->isPRValue() || isa<StringLiteral>(expr)) return inTemporary(expr);
  if (const auto *name = dyn_cast<DeclRefExpr>(expr)) return {addressOf(*name->getDecl(), expr)};
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(expr))
    return inTemporary(temporary->getSubExpr(), temporary->getExtendingDecl() != nullptr);
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expr)) return inTemporary(literal->getInitializer());
  if (const auto *name = dyn_cast<PredefinedExpr>(expr)) return inTemporary(name->getFunctionName());
  if (const auto *called = dyn_cast<CallExpr>(expr)) return {call(*called)};
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expr)) return place(member->getExpr());
  if (const auto *list = dyn_cast<InitListExpr>(expr)) return place(list->getInit(0));
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(expr); opaque && opaque_.contains(opaque))
    return {opaque_[opaque]};
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expr)) {
    const std::vector<ExprPtr> parts = values({subscript->getBase(), subscript->getIdx()});
    const ExprPtr index = parts[1]->type == Type::Bool ? ir::convert(Type::I32, parts[1]) : parts[1];
    return {ir::offset(parts[0], index, sizeOf(expr->getType(), context()))};
  }
  if (const auto *member = dyn_cast<MemberExpr>(expr)) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (!field) return {addressOf(*member->getMemberDecl(), expr)};
    const Place found =
        fieldPlace(member->isArrow() ? value(member->getBase()) : place(member->getBase()).address, *field);
    return field->getType()->isReferenceType() ? Place{read(found, Type::Pointer)} : found;
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(expr)) {
    if (unary->getOpcode() == UO_Deref) return {value(unary->getSubExpr())};
    if (unary->isIncrementDecrementOp()) {
      Place target = place(unary->getSubExpr());
      if (target.address->op != Op::AddressOf) target.address = pin(target.address);
      increment(*unary, target, read(target, typeOf(unary)));
      return target;
    }
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(expr)) {
    if (binary->isAssignmentOp()) return assignment(*binary, true);
    if (binary->isPtrMemOp() && !expr->getType()->isFunctionType()) {
      const Expr *object = binary->getLHS();
      const ExprPtr record = pin(object->getType()->isPointerType() ? value(object) : place(object).address);
      return {ir::offset(record, value(binary->getRHS()), 1)};
    }
    if (binary->isCommaOp()) return discard(binary->getLHS()), place(binary->getRHS());
  }
  if (const auto *conditional = dyn_cast<AbstractConditionalOperator>(expr); conditional && !expr->refersToBitField())
    return {choose(
        conditionOf(*conditional), [&] { return place(conditional->getTrueExpr()).address; },
        [&] { return place(conditional->getFalseExpr()).address; })};
  if (const auto *conversion = dyn_cast<CastExpr>(expr)) {
    Place operand = place(conversion->getSubExpr());
    if (!conversion->path_empty()) operand.address = baseAddress(*conversion, operand.address);
    if (conversion->getCastKind() != CK_Dynamic) return operand;
  }
  refuseConstruct(expr, std::string("this expression (") + expr->getStmtClassName() + ")");
}

Place Importer::fieldPlace(ExprPtr record, const FieldDecl &field) {
  const std::uint64_t bits = context().getFieldOffset(&field);
  const QualType type = field.getType();
  if (!field.isBitField())
    return {.address = ir::offset(std::move(record), static_cast<std::int64_t>(bits / 8)), .isPacked = isPacked(field)};
  if (isPacked(field))
    refuse("device-construct", {},
           "the bit field '" + field.getNameAsString() + "' of a packed struct cannot be translated");
  const unsigned within = bits % context().getTypeSize(type);
  return {.address = ir::offset(std::move(record), static_cast<std::int64_t>((bits - within) / 8)),
          .bitOffset = within,
          .bitWidth = field.getBitWidthValue(context())};
}

ExprPtr Importer::baseAddress(const CastExpr &cast, ExprPtr address) {
  const bool downward = cast.getCastKind() == CK_BaseToDerived;
  QualType derived = downward ? cast.getType() : cast.getSubExpr()->getType();
  const bool mayBeNull = derived->isPointerType() && cast.getCastKind() != CK_UncheckedDerivedToBase;
  if (derived->isPointerType()) derived = derived->getPointeeType();
  std::int64_t bytes = 0;
  for (const CXXBaseSpecifier *base : cast.path()) {
    if (base->isVirtual()) refuseConstruct(&cast, "a virtual base class");
    const ASTRecordLayout &layout = context().getASTRecordLayout(derived->getAsCXXRecordDecl());
    derived = base->getType();
    bytes += layout.getBaseClassOffset(derived->getAsCXXRecordDecl()).getQuantity();
  }
  const ExprPtr moved = ir::offset(address, downward ? -bytes : bytes);
  return mayBeNull && bytes != 0 ? ir::select(ir::convert(Type::Bool, address), moved, address) : moved;
}

Place Importer::assignment(const BinaryOperator &expr, bool resultIsUsed) {
  const Held right = hold(value(expr.getRHS()));
  Place target = place(expr.getLHS());
  if (resultIsUsed) target.address = pin(target.address);
  ExprPtr result = release(right);
  const Type type = typeOf(expr.getLHS());
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&expr))
    result =
        arithmetic(expr, ir::convert(typeOf(compound->getComputationLHSType(), &expr), read(target, type)), result);
  write(target, ir::convert(type, result));
  return target;
}

void Importer::increment(const UnaryOperator &expr, const Place &target, ExprPtr old) {
  const Type type = old->type;
  if (type == Type::Pointer) {
    const auto bytes = static_cast<std::int64_t>(sizeOf(expr.getType()->getPointeeType(), context()));
    return write(target, ir::offset(std::move(old), expr.isIncrementOp() ? bytes : -bytes));
  }
  const ExprPtr one = ir::convert(type, ir::constant(Type::I32, 1));
  write(target, ir::binary(expr.isIncrementOp() ? Op::Add : Op::Sub, std::move(old), one));
}

ExprPtr Importer::read(const Place &from, Type type) {
  if (from.isPacked && from.bitWidth == 0 && ir::sizeOf(type) > 1) {
    ExprPtr bits = ir::constant(ir::bitsType(type), 0);
    for (std::int64_t i = 0; i < ir::sizeOf(type); ++i) {
      const ExprPtr byte = ir::load(Type::U8, ir::offset(from.address, i), from.isVolatile);
      bits = ir::binary(Op::Or, bits, ir::binary(Op::Shl, ir::convert(bits->type, byte), 8 * i));
    }
    return ir::bitcast(type, bits);
  }
  if (from.bitWidth == 0) return ir::load(type, from.address, from.isVolatile);
  const ExprPtr unit = ir::load(ir::bitsType(type), from.address, from.isVolatile);
  const Type wide = ir::integerType(std::max(ir::sizeOf(type), 4U), ir::isSigned(type));
  const ExprPtr atTop = ir::binary(Op::Shl, ir::convert(wide, unit), ir::bitsOf(wide) - from.bitOffset - from.bitWidth);
  return ir::convert(type, ir::binary(Op::Shr, atTop, ir::bitsOf(wide) - from.bitWidth));
}

void Importer::write(const Place &to, ExprPtr value) {
  if (to.isPacked && to.bitWidth == 0 && ir::sizeOf(value->type) > 1) {
    const ExprPtr address = pin(to.address);
    const ExprPtr bits = pin(ir::bitcast(ir::bitsType(value->type), value), "bits");
    for (std::int64_t i = 0; i < ir::sizeOf(bits->type); ++i)
      write({ir::offset(address, i), to.isVolatile}, ir::convert(Type::U8, ir::binary(Op::Shr, bits, 8 * i)));
    return;
  }
  if (to.bitWidth != 0) {
    const Type unit = ir::bitsType(value->type);
    const auto mask = static_cast<std::int64_t>(llvm::maskTrailingOnes<std::uint64_t>(to.bitWidth) << to.bitOffset);
    const ExprPtr field = ir::binary(Op::And, ir::binary(Op::Shl, ir::convert(unit, value), to.bitOffset), mask);
    value = ir::binary(Op::Or, ir::binary(Op::And, ir::load(unit, to.address, to.isVolatile), ~mask), field);
  }
  ir::Stmt stmt = ir::store(to.address, std::move(value));
  stmt.isVolatile = to.isVolatile;
  emit(std::move(stmt));
}

} // namespace cu2asc::import
