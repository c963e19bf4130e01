/// Computes operations on constants, bit for bit as a GPU would. `Build.h` is the only caller.
#pragma once

#include "translator/ir/Expr.h"

#include <llvm/ADT/APFloat.h>
#include <optional>

namespace cu2asc::ir {

llvm::APFloat floatValue(const Expr &constant);

/// The result's bits, or nothing where it is better left to run time (division by zero, a conversion out of range).
std::optional<std::uint64_t> foldBinary(Op op, const Expr &left, const Expr &right);
std::optional<std::uint64_t> foldUnary(Op op, const Expr &value);
std::optional<std::uint64_t> foldConvert(Type to, const Expr &value);

} // namespace cu2asc::ir
