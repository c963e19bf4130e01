/// Spells types and functions so that they mean the same at the end of their translation unit.
#pragma once

#include <string>

namespace clang {
class ASTContext;
class FunctionDecl;
class QualType;
} // namespace clang

namespace cu2asc {

/// What a program's `main` is called while a case's harness takes its place.
inline constexpr const char *kOwnMain = "cu2asc_own_main";

/// Without its own `const` or `__restrict__`.
std::string spellType(clang::QualType type, const clang::ASTContext &context);

/// With its namespaces and template arguments.
std::string spellFunction(const clang::FunctionDecl &function);

} // namespace cu2asc
