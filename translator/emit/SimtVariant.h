/// Prints SIMT functions, and the kernel and launch of one that plays a whole CUDA kernel.
#pragma once

#include "translator/emit/Variant.h"
#include "translator/simt/LowerSimt.h"

namespace cu2asc::emit {

/// A `__simt_vf__` function that takes `inputs` and then `ownParameters`, and runs `setUp` and then `body`.
std::string printThreadFunction(const std::string &name, const std::vector<const ir::Variable *> &inputs,
                                const std::vector<std::string> &ownParameters, const std::string &setUp,
                                const ir::Block &body, const Surroundings &surroundings);

/// `purpose` is the comment above it.
Variant printSimt(const simt::Program &program, const std::string &purpose, const Surroundings &surroundings);

} // namespace cu2asc::emit
