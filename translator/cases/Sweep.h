/// The other sizes at which a case is tried.
#pragma once

#include "translator/cases/Case.h"

#include <functional>
#include <vector>

namespace cu2asc::cases {

/// Each size in turn at 1, 7, 33 and either side of each block size, with the others as given; then all at once.
std::vector<Sizes> awkwardSizes(const Sizes &given, const std::set<std::int64_t> &blockSizes);

/// Each size in turn, doubled until the buffers are so large that a core takes several tiles or blocks.
std::vector<Sizes> largeSizes(const Sizes &given, const std::function<std::size_t(const Sizes &)> &bytesAt);

/// Lowers each size for as long as the case still fails, within a fixed number of trials.
Sizes shrink(Sizes failing, const std::function<bool(const Sizes &)> &fails);

} // namespace cu2asc::cases
