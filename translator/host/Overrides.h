/// Kernels written by hand. `overrides/NAME.asc` takes the place of the CUDA kernel NAME, launcher and all.
#pragma once

#include "translator/host/Context.h"

namespace cu2asc::host {

/// Replaces the kernel's definition by an `#include` of its override. False if it has none.
bool installOverride(const Function &kernel, Context &context);

/// Reports each override that no kernel took: its kernel may have been renamed.
void reportUnusedOverrides(Context &context);

} // namespace cu2asc::host
