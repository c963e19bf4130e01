#include "translator/frontend/Spelling.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

namespace cu2asc {
namespace {

clang::PrintingPolicy policyOf(const clang::ASTContext &context) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.FullyQualifiedName = true;
  return policy;
}

} // namespace

std::string spellType(clang::QualType type, const clang::ASTContext &context) {
  return type.getCanonicalType().getUnqualifiedType().getAsString(policyOf(context));
}

std::string spellFunction(const clang::FunctionDecl &function) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.getNameForDiagnostic(stream, policyOf(function.getASTContext()), /*Qualified=*/true);
  return name;
}

} // namespace cu2asc
