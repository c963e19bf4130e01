/// The steps for kernels that run a block at a time.
#pragma once

#include "translator/vector/Lanes.h"

namespace cu2asc::vector {

/// Replaces `threadIdx` by the lane's position. `guards` gains the block shapes that this holds for.
LaneSpace numberLanes(ir::Kernel &kernel, std::vector<ir::ExprPtr> &guards);

/// Gives a thread-strided loop a row of lanes for each of many trips. What carries a value from trip to trip still
/// goes in order, so every thread's sum keeps its bits.
///
///   for (j = t; j < n; j += step) s += f(x[j]);  =>  for each stretch { v = f(x[stretch]); for each row { s += v[row];
///   } }
void widenLoops(ir::Kernel &kernel, const LaneSpace &lanes, std::vector<ir::ExprPtr> &guards);

} // namespace cu2asc::vector
