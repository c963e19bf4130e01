/// `--dtypes`: which instantiations of a kernel to translate.
#pragma once

#include <clang/AST/Decl.h>

namespace cu2asc::host {

/// PyTorch's name, such as "float16", for the instance's first template argument that is a floating type; else empty.
std::string dtypeOf(const clang::FunctionDecl &instance);

} // namespace cu2asc::host
