/// Where things are, in the terms that users know.
#pragma once

#include "common/Diagnostic.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class Decl;
} // namespace clang

namespace cu2asc {

/// The place in a file: for a macro's argument, where it was written; for its body, where the macro was used.
SourcePlace placeOf(const clang::SourceManager &sources, clang::SourceLocation location);

/// Whether the location is in the headers that stand in for the CUDA toolkit.
bool isInOurCudaHeaders(const clang::SourceManager &sources, clang::SourceLocation location);
bool isInOurCudaHeaders(const clang::Decl &declaration);

/// Whether it is part of our CUB, Thrust or cuBLAS. Their files are translated as if they were the user's.
bool isInOurLibraries(const clang::Decl &declaration);

/// Whether the location is in a file of the user's: neither a system header, nor ours, nor the command line.
bool isInUserFile(const clang::SourceManager &sources, clang::SourceLocation location);

} // namespace cu2asc
