/// Questions about single declarations and expressions.
#pragma once

#include "translator/host/Facts.h"

#include <clang/AST/ExprCXX.h>

namespace cu2asc::host {

Space spaceOf(const clang::FunctionDecl &function);

bool isManaged(const clang::Decl &declaration);

/// Whether our CUDA headers declare it and the system's do not, as they do `sqrtf` or `printf`.
bool isCudasOwn(const clang::NamedDecl &declaration);

/// Whether evaluating the expression twice gives one value and changes nothing.
bool isPure(const clang::Expr &expression, const clang::ASTContext &context);

/// The kernel that the expression names, or one of the overloads that it may name; else null.
const clang::FunctionDecl *namedKernel(const clang::Expr &expression);

/// "a, &b, c = 1": what the lambda captures, spelt out.
std::string explicitCaptures(const clang::LambdaExpr &lambda, const clang::SourceManager &manager,
                             const Sources &sources);

/// Where a function stands in the user's files.
Function describeFunction(const clang::FunctionDecl &function, const Sources &sources);

/// Whether it comes from one of the CUDA-only headers of PyTorch, which the output does not include.
bool isInDroppedTorchHeader(const clang::Decl &declaration);

} // namespace cu2asc::host
