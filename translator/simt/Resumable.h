/// Lets a thread leave a stretch of code at a loop that waits, and come back there.
#pragma once

#include "translator/ir/Walk.h"

namespace cu2asc::simt {

/// The lanes of a warp pass through `stretch` together, again and again. In each pass, a lane makes one trip of the
/// loop that it waits in, or goes on to its next wait, so no lane keeps another from the write that it needs.
///
///   while (c) b; rest;  =>  until every lane is done { if (!done && c) b; else if (!done) { rest; done = true; } }
///
/// The stretch is part of the kernel's body and has no collectives.
ir::Block makeResumable(const ir::Kernel &kernel, const ir::Block &stretch, ir::StmtTest waits);

} // namespace cu2asc::simt
