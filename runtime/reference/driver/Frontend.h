/// Runs Clang on one source file, inside this process.
#pragma once

#include "runtime/reference/driver/Driver.h"

#include <llvm/IR/Module.h>

namespace cu2asc::reference {

/// Unoptimised NVPTX IR with debug information. Null after adding errors.
std::unique_ptr<llvm::Module> compileDeviceSide(const Program &program, std::size_t unit, const Respell &respell,
                                                llvm::LLVMContext &context, Diagnostics &diagnostics);

/// Writes an object file. A `.cu` file's kernels and variables register themselves under the number `unit`.
bool compileHostSide(const Program &program, std::size_t unit, const Respell &respell,
                     const std::filesystem::path &object, Diagnostics &diagnostics);

bool isCudaSource(const std::filesystem::path &source);

} // namespace cu2asc::reference
