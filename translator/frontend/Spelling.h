/// Spells types and functions so that they mean the same at the end of their translation unit.
#pragma once

#include <string>

namespace clang {
class ASTContext;
class FunctionDecl;
class QualType;
} // namespace clang

namespace cu2asc {

/// Without its own `const` or `__restrict__`.
std::string spellType(clang::QualType type, const clang::ASTContext &context);

/// With its namespaces and template arguments.
std::string spellFunction(const clang::FunctionDecl &function);

} // namespace cu2asc
