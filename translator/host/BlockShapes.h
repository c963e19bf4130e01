/// The block shapes that launches spell as constants. They only guide tuning: each launcher still tests its launch.
#pragma once

#include "translator/kernel/TranslateKernel.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/DenseSet.h>
#include <map>

namespace cu2asc::host {

class BlockShapes {
public:
  void note(const clang::CUDAKernelCallExpr &launch);

  /// Nothing unless every launch of this kernel, or of this instance of a template, has the one shape.
  std::optional<BlockShape> of(const clang::FunctionDecl &kernel) const;

private:
  std::optional<BlockShape> shapeOf(const clang::Expr &expr, const clang::ASTContext &context);
  /// The initialiser of a local variable that keeps its first value, if the expression names one; else itself.
  const clang::Expr &origin(const clang::Expr &expr);
  void findChanges(const clang::Stmt &stmt);

  std::map<std::string, std::optional<BlockShape>> byKernel_;
  llvm::DenseSet<const clang::Decl *> searched_, changing_;
};

} // namespace cu2asc::host
