/// Our CUB, Thrust and cuBLAS. They are plain CUDA, and are built or translated as part of the program that uses them.
#pragma once

#include "common/Program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cu2asc::cuda {

const std::filesystem::path &libraryFolder();

bool isLibraryFile(std::string_view path);

/// Where a translation keeps its copy of a library's file, or of the folder.
std::filesystem::path libraryOutputPath(const std::filesystem::path &path);

/// The sources, not yet in the program, that define a function which it calls.
std::vector<std::filesystem::path> librarySourcesFor(const Program &program,
                                                     llvm::function_ref<bool(const std::string &)> isCalled);

/// Whether the file is one of PyTorch's own headers.
bool isTorchFile(const Program &program, std::string_view path);

} // namespace cu2asc::cuda
