#include "translator/cases/Variables.h"

#include "translator/frontend/Places.h"

#include <llvm/ADT/SetVector.h>

namespace cu2asc::cases {
namespace {

using namespace clang;

const Decl *referredTo(const Stmt &statement) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(&statement)) return reference->getDecl();
  if (const auto *member = dyn_cast<MemberExpr>(&statement)) return member->getMemberDecl();
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) return construction->getConstructor();
  return nullptr;
}

bool isDeviceState(const VarDecl &variable) {
  return variable.hasGlobalStorage() && !variable.getType().isConstant(variable.getASTContext()) &&
         (variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDAConstantAttr>()) &&
         !variable.hasAttr<CUDASharedAttr>() && !isInOurCudaHeaders(variable);
}

} // namespace

void reportVariablesOutOfReach(const FunctionDecl &function, Diagnostics &diagnostics) {
  llvm::SetVector<const FunctionDecl *> reached;
  llvm::SetVector<const VarDecl *> onDevice, onHost;
  reached.insert(&function);
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const FunctionDecl &current = *reached[index];
    auto &variables = current.hasAttr<CUDAGlobalAttr>() || current.hasAttr<CUDADeviceAttr>() ? onDevice : onHost;
    for (std::vector<const Stmt *> left = {current.getBody()}; !left.empty();) {
      const Stmt *statement = left.back();
      left.pop_back();
      if (!statement) continue;
      llvm::append_range(left, statement->children());
      const Decl *named = referredTo(*statement);
      if (const auto *callee = dyn_cast_or_null<FunctionDecl>(named)) reached.insert(callee);
      if (const auto *variable = dyn_cast_or_null<VarDecl>(named); variable && isDeviceState(*variable))
        variables.insert(variable->getCanonicalDecl());
    }
  }
  for (const VarDecl *variable : onDevice)
    if (!onHost.contains(variable))
      diagnostics.add("variable-out-of-reach",
                      placeOf(variable->getASTContext().getSourceManager(), variable->getLocation()),
                      "this case neither sets nor compares '" + variable->getNameAsString() + "'");
}

} // namespace cu2asc::cases
