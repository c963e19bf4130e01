/// Gives tensors their memory, and vector instructions the barriers between them.
#pragma once

#include "translator/vector/LowerVector.h"

namespace cu2asc::vector {

/// Drops instructions whose results nothing reads, and copies that the instruction before can do without.
void pruneInstructions(ir::Block &body, const Resources &resources);

/// Tensors that are never live together share a slot.
void placeTensors(const ir::Block &body, Resources &resources);

/// Needs:  tensors placed, since sharing a slot makes instructions depend on each other.
void insertBarriers(ir::Block &body, const Resources &resources);

} // namespace cu2asc::vector
