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

/// The threads of a wide loop are a multiple of this, so that each row starts where an instruction can.
inline constexpr unsigned kWideRowLanes = 16;

/// Gives a thread-strided loop a row of lanes for each of many trips. What carries a value from trip to trip still
/// goes in order, so every thread's sum keeps its bits.
///
///   for (j = t; j < n; j += step) s += f(x[j]);  =>  for each stretch { v = f(x[stretch]); for each row { s += v[row];
///   } }
///
/// True if there was any.
bool widenLoops(ir::Kernel &kernel, const LaneSpace &lanes, const ir::ExprPtr &count, std::vector<ir::ExprPtr> &guards);

/// `if (key > best) { best = key; ... }`, where the other values that it keeps depend on none that it changes. Over
/// many trips, only the first with the best key leaves a trace.
struct RunningBest {
  ir::Op op; ///< `Max` or `Min`.
  const ir::Variable *key;
};
std::optional<RunningBest> findRunningBest(const ir::Block &trip);

/// In a 2-D block, makes all the trips of a loop that copies a tile to or from shared memory at once, as more rows.
///
///   for (j = 0; j < 32; j += blockDim.y) s[y + j][x] = g[...];  =>  s[y][x] = g[...], for y below 32
void heightenLoops(ir::Kernel &kernel, const LaneSpace &lanes, std::vector<ir::ExprPtr> &guards);

/// Gives lanes of their own to the elements of a tile that a block copies by a flat index.
///
///   for (i = rank; i < n; i += threads) s[i / w][i % w] = g[...];  =>  s[row][column] = g[...], in rows of w lanes
void flattenLoops(ir::Kernel &kernel, const LaneSpace &lanes, const ir::ExprPtr &count,
                  std::vector<ir::ExprPtr> &guards);

/// Respells branches on the lane's position so that they shorten the count instead of needing a mask.
///
///   if (lane == k) f(lane);           =>  if (lane < 1) f(k);
///   if (lane >= k) x = s[lane - k];   =>  y = s[lane - k]; if (lane < k) y = x; x = y;
void favourFirstLanes(ir::Kernel &kernel, const LaneSpace &lanes, const ir::ExprPtr &count);

/// Marks loads with `kEarly` and `kForeseen`. `original` is the kernel before its loops were widened.
void planLookAhead(ir::Kernel &kernel, const ir::Kernel &original, const LaneSpace &lanes,
                   std::vector<ir::ExprPtr> &guards, bool seesOtherBlocks);

void assignBuffers(std::vector<Mailbox> &mailboxes);

} // namespace cu2asc::vector
