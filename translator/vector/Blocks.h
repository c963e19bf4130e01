/// The steps for kernels that run a block at a time.
#pragma once

#include "translator/vector/Lanes.h"
#include "translator/vector/LowerVector.h"

namespace cu2asc::vector {

/// The threads that run together. Where only warps cooperate, a block can be taken a row or a warp at a time.
enum class Grouping { Block, Row, Warp };

/// The largest grouping that gives a wide loop, for a kernel with no shared memory.
Grouping chooseGrouping(const ir::Kernel &kernel);

struct Group {
  LaneSpace lanes;
  ir::ExprPtr count;
};

/// Replaces `threadIdx` by the lane's position; what is left of it is the group's first thread. `guards` gains the
/// block shapes that this holds for.
Group numberLanes(ir::Kernel &kernel, Grouping grouping, std::vector<ir::ExprPtr> &guards);

/// Gives a thread-strided loop a row of lanes for each of many trips. What carries a value from trip to trip still
/// goes in order, so every thread's sum keeps its bits.
///
///   for (j = t; j < n; j += step) s += f(x[j]);  =>  for each stretch { v = f(x[stretch]); for each row { s += v[row];
///   } }
///
/// True if there was any.
bool widenLoops(ir::Kernel &kernel, const LaneSpace &lanes, const ir::ExprPtr &count, std::vector<ir::ExprPtr> &guards);

/// In a 2-D block, makes all the trips of a loop that copies a tile to or from shared memory at once, as more rows.
///
///   for (j = 0; j < 32; j += blockDim.y) s[y + j][x] = g[...];  =>  s[y][x] = g[...], for y below 32
void heightenLoops(ir::Kernel &kernel, const LaneSpace &lanes, std::vector<ir::ExprPtr> &guards);

/// Marks loads with `kEarly` and `kForeseen`. `original` is the kernel before its loops were widened.
void planLookAhead(ir::Kernel &kernel, const ir::Kernel &original, const LaneSpace &lanes,
                   std::vector<ir::ExprPtr> &guards);

void assignBuffers(std::vector<Mailbox> &mailboxes);

} // namespace cu2asc::vector
