/// What a kernel does warp by warp, recognised by trying its index expressions for every thread of a block.
#pragma once

#include "translator/ir/Walk.h"

namespace cu2asc::vector {

inline constexpr unsigned kWarpSize = 32;

/// Evaluates expressions that depend on nothing but the thread's number.
class ThreadNumbers {
public:
  /// The number is `lane` if there is one, and else `threadIdx.x` and the thread's rank alike.
  explicit ThreadNumbers(const ir::Block &body, const ir::Variable *lane = nullptr);

  /// With the definition in place of each variable that is a function of the number alone.
  ir::ExprPtr expanded(const ir::ExprPtr &expr) const;
  ir::ExprPtr in(unsigned thread, const ir::ExprPtr &expr) const;
  /// Whether it has the value that `expected` gives, in every thread that a block can have.
  bool follows(const ir::ExprPtr &expr, llvm::function_ref<std::int64_t(unsigned thread)> expected) const;
  /// Whether the condition fails in all but the first thread of each warp.
  bool picksLeaders(const ir::ExprPtr &condition) const;

private:
  bool isNumber(const ir::Expr &node) const;

  const ir::Variable *lane_;
  ir::Substitution definitions_;
};

/// `Add`, `Min` or `Max`, if the node is that on a type that the folds of "cu2asc/lane_folds.h" take.
std::optional<ir::Op> combinerOf(const ir::Expr &node);
bool hasFold(ir::Op op, ir::Type type);

/// Whether the kernel shuffles only once it has found that its block is whole warps, and has another path for the rest.
bool allowsPartWarps(const ir::Kernel &kernel);

/// Turns five shuffles that reduce a warp into one `WarpReduce`, which keeps their order of operations.
///
///   for (d = 16; d > 0; d /= 2) v += shfl_xor(v, d);  =>  v = WarpReduce(v);
///
/// Shuffles down count too, where only the warp's first thread uses the result. If every warp reduces the same values,
/// the first does it for all. `guards` gains that the block is whole warps, unless it `allowsPartWarps`.
void foldShuffles(ir::Kernel &kernel, std::vector<ir::ExprPtr> &guards);

} // namespace cu2asc::vector
