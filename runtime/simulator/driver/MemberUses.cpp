#include "runtime/simulator/driver/MemberUses.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

namespace cu2asc::simulator {

using namespace clang;

void MemberUses::trust(QualType type) {
  if (type->isPointerType() || type->isReferenceType()) return trust(type->getPointeeType());
  if (const ArrayType *array = type->getAsArrayTypeUnsafe()) return trust(array->getElementType());
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !trusted_.insert(record->getDefinition()).second) return;
  for (const FieldDecl *member : record->getDefinition()->fields()) trust(member->getType());
  for (const CXXBaseSpecifier &base : record->bases()) trust(base.getType());
}

void MemberUses::noteCast(const CastExpr &conversion) {
  switch (conversion.getCastKind()) {
  case CK_LValueToRValue:
    reads_.push_back(conversion.getSubExpr()->IgnoreParens());
    isRead_.insert(reads_.back());
    break;
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_LValueToRValueBitCast:
  case CK_AddressSpaceConversion:
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
    trust(conversion.getType());
    trust(conversion.getSubExpr()->getType());
    break;
  default: break;
  }
}

void MemberUses::note(const Stmt &statement) {
  const auto *expression = dyn_cast<Expr>(&statement);
  if (expression == nullptr) return;
  const QualType type = expression->getType();
  if (type.hasAddressSpace() || type->isUnionType()) trust(type);
  if (const auto *conversion = dyn_cast<CastExpr>(expression)) {
    noteCast(*conversion);
  } else if (const auto *access = dyn_cast<MemberExpr>(expression)) {
    const auto *member = dyn_cast<FieldDecl>(access->getMemberDecl());
    if (member != nullptr && !isRead_.contains(access)) assigned_.insert(member);
  } else if (const auto *address = dyn_cast<UnaryOperator>(expression); address && address->getOpcode() == UO_AddrOf) {
    // Code may walk on from one scalar member to the next.
    const auto *first = dyn_cast<MemberExpr>(address->getSubExpr()->IgnoreParens());
    if (first != nullptr && first->getType()->isScalarType()) trust(first->getBase()->getType());
  } else if (const auto *reference = dyn_cast<DeclRefExpr>(expression)) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    if (variable != nullptr && variable->hasGlobalStorage()) trust(type);
    if (const auto *member = dyn_cast<FieldDecl>(reference->getDecl())) assigned_.insert(member);
    if (const auto *binding = dyn_cast<BindingDecl>(reference->getDecl()))
      trust(binding->getDecomposedDecl()->getType());
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(expression)) {
    if (construction->requiresZeroInitialization()) trust(type);
  } else if (isa<InitListExpr, CXXParenListInitExpr, ImplicitValueInitExpr, ConstantExpr, CXXDefaultArgExpr,
                 CXXDefaultInitExpr>(expression)) {
    trust(type);
  }
}

const FieldDecl *MemberUses::unsetMember(const Expr &read) const {
  const auto *access = dyn_cast<MemberExpr>(&read);
  const auto *member = access ? dyn_cast<FieldDecl>(access->getMemberDecl()) : nullptr;
  const bool isUnset = member != nullptr && member->getType()->isScalarType() && !member->hasInClassInitializer() &&
                       !assigned_.contains(member) && !trusted_.contains(member->getParent());
  return isUnset ? member : nullptr;
}

UnsetReads MemberUses::unsetReads(const SourceManager &sources) const {
  const auto placeOf = [&](const Expr &read) -> ReadPlace {
    const PresumedLoc where = sources.getPresumedLoc(read.getExprLoc());
    if (where.isInvalid()) return {};
    return {llvm::sys::path::filename(where.getFilename()).str(), where.getLine(), where.getColumn()};
  };
  UnsetReads unset;
  if (trustsEverything_) return unset;
  for (const Expr *read : reads_)
    if (const FieldDecl *member = unsetMember(*read)) unset[placeOf(*read)] = member->getNameAsString();
  for (const Expr *read : reads_)
    if (!unset.empty() && unsetMember(*read) == nullptr) unset.erase(placeOf(*read));
  return unset;
}

} // namespace cu2asc::simulator
