/// Numbers the work of a kernel whose threads do not cooperate, and picks the axis whose points become lanes.
///
///   for (i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) f(i);  =>  f(i), for i below n
///
/// `blockIdx` and `threadIdx` make one axis where they only occur together. A loop round all the work becomes an axis
/// if its trips are independent, and a bound round all the work becomes its axis's extent.
#pragma once

#include "translator/vector/Aliasing.h"

namespace cu2asc::vector {

inline constexpr std::size_t kMaxAxes = 8;

struct Domain {
  ir::Kernel kernel;
  std::vector<Axis> axes;  ///< The first gives the lanes.
  std::vector<Axis> loops; ///< Those axes along which one thread took several points.
  std::vector<ir::ExprPtr> guards;
  const ir::Variable *lane = nullptr;
  std::uint64_t arrayBytesPerLane = 0;
  bool mayReorder = true; ///< Whether loads may overtake stores, if the launcher finds the buffers apart.
  bool hasRows = false;   ///< A tile takes all of the first axis, for several points of the second.
};

/// Exposes loads and places local arrays first.
///
/// Gives:  no `threadIdx` or `blockIdx`. If there are `loops`, the launcher must also pass `testOfApartness`.
Domain findAxes(ir::Kernel kernel, bool wantsRows = false);

/// Makes two axes of one that the kernel divides by a short period. False if there is none.
///
///   y[i] = x[i] + bias[i % w];  =>  y[row * w + column] = x[row * w + column] + bias[column];
bool splitPeriods(Domain &domain);

void inlineAxes(Domain &domain);

/// Puts first the axis along which memory moves best, and gives a rough cost of that.
unsigned chooseLanes(Domain &domain);

/// Whether the axis alone would make tiles of only a few lanes.
bool isShort(const Axis &axis);

/// Writes as a loop the statements that do the same to each field of a packed value, such as a `float4`. The loop
/// means the same only if its trips are independent, so the kernel is of no use unless `findAxes` absorbs it.
void rerollFields(ir::Kernel &kernel);

/// Writes a thread's or block's rank in terms of its three indexes.
void expandRanks(ir::Kernel &kernel);

} // namespace cu2asc::vector
