/// Finds the scalar members that device code reads and nowhere assigns, such as one that `Init` forgot.
///
/// A class is left alone if its objects can get their bytes without a member being named: from the host, through a
/// cast, or from a braced list.
#pragma once

#include "runtime/simulator/driver/UnsetReads.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/DenseSet.h>

#include <vector>

namespace cu2asc::simulator {

class MemberUses {
public:
  /// Call for each statement and expression of device code, a parent before its children.
  void note(const clang::Stmt &statement);
  void noteAssigned(const clang::FieldDecl *member) { assigned_.insert(member); }
  /// Objects of this type, and all that they hold or point to, may be filled in unseen.
  void trust(clang::QualType type);
  /// For a call whose effects are unknown.
  void trustEverything() { trustsEverything_ = true; }

  UnsetReads unsetReads(const clang::SourceManager &sources) const;

private:
  void noteCast(const clang::CastExpr &conversion);
  const clang::FieldDecl *unsetMember(const clang::Expr &read) const;

  std::vector<const clang::Expr *> reads_; ///< Of anything, since one place in a macro or template can be many.
  llvm::DenseSet<const clang::Expr *> isRead_;
  llvm::DenseSet<const clang::FieldDecl *> assigned_;
  llvm::DenseSet<const clang::RecordDecl *> trusted_;
  bool trustsEverything_ = false;
};

} // namespace cu2asc::simulator
