#include "translator/host/BlockShapes.h"

#include "translator/host/Facts.h"

namespace cu2asc::host {
using namespace clang;

void BlockShapes::note(const CUDAKernelCallExpr &launch) {
  const FunctionDecl *kernel = launch.getDirectCallee();
  if (!kernel || launch.getConfig()->getNumArgs() < 2) return;
  const Expr &block = *launch.getConfig()->getArg(1);
  if (block.isInstantiationDependent()) return; // Each instantiation is seen too.
  const std::optional<BlockShape> shape = shapeOf(block, kernel->getASTContext());
  std::optional<BlockShape> &known = byKernel_.try_emplace(linkName(*kernel), shape).first->second;
  if (known != shape) known.reset();
}

std::optional<BlockShape> BlockShapes::of(const FunctionDecl &kernel) const {
  const auto found = byKernel_.find(linkName(kernel));
  return found == byKernel_.end() ? std::nullopt : found->second;
}

std::optional<BlockShape> BlockShapes::shapeOf(const Expr &expr, const ASTContext &context) {
  const auto *made = dyn_cast<CXXConstructExpr>(&origin(expr));
  if (!made) return std::nullopt;
  if (made->getNumArgs() == 1) return shapeOf(*made->getArg(0), context);
  BlockShape shape{};
  if (made->getNumArgs() != shape.size()) return std::nullopt;
  for (const auto [size, argument] : llvm::zip(shape, made->arguments())) {
    const Expr &value = origin(*argument);
    Expr::EvalResult result;
    if (value.isInstantiationDependent() || !value.EvaluateAsInt(result, context)) return std::nullopt;
    size = static_cast<unsigned>(result.Val.getInt().getLimitedValue(2048));
  }
  const std::uint64_t threads = std::uint64_t{shape[0]} * shape[1] * shape[2];
  return threads >= 1 && threads <= 1024 ? std::optional(shape) : std::nullopt;
}

const Expr &BlockShapes::origin(const Expr &expr) {
  const Expr &plain = *expr.IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  const auto *name = dyn_cast<DeclRefExpr>(&plain);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable || !variable->isLocalVarDecl() || !variable->hasInit() || variable->getType()->isReferenceType())
    return plain;
  const auto *function = dyn_cast<FunctionDecl>(variable->getDeclContext());
  if (!function || !function->hasBody()) return plain;
  if (searched_.insert(function).second) findChanges(*function->getBody());
  // While its initialiser is followed it counts as changing, since that may name it.
  if (!changing_.insert(variable).second) return plain;
  const Expr &first = origin(*variable->getInit());
  if (!isa<CXXConstructExpr>(first) || cast<CXXConstructExpr>(first).getNumArgs() != 1) changing_.erase(variable);
  return first;
}

void BlockShapes::findChanges(const Stmt &stmt) {
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&stmt);
      cast && (cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified())) {
    const Expr *read = cast->getSubExpr()->IgnoreParens();
    if (const auto *member = dyn_cast<MemberExpr>(read)) read = member->getBase();
    if (isa<DeclRefExpr>(read)) return;
  }
  if (const auto *name = dyn_cast<DeclRefExpr>(&stmt); name && !name->getType().isConstQualified())
    changing_.insert(name->getDecl());
  for (const Stmt *child : stmt.children())
    if (child) findChanges(*child);
}

} // namespace cu2asc::host
