/// No tensor holds 64 bits a lane, so such values go in 32 bits, or as two halves, where that is exact.
#pragma once

#include "translator/vector/Lanes.h"

namespace cu2asc::vector {

/// Loads each varying 64-bit value as two halves, and stores as two those whose halves are plain.
void splitWideAccesses(ir::Kernel &kernel, const LaneSpace &lanes);

/// The value of a comparison, a conversion or a product's high half without its 64-bit steps; null if it needs them.
ir::ExprPtr withoutWideSteps(const ir::ExprPtr &expr, const Shapes &shapes);

} // namespace cu2asc::vector
