/// What the language checker tells the passes about members that device code reads and never assigns.
#pragma once

#include <map>
#include <string>
#include <tuple>

namespace cu2asc::simulator {

/// A file's name without its folder, a line and a column: what Clang's tree and LLVM's line tables agree on.
using ReadPlace = std::tuple<std::string, unsigned, unsigned>;

/// The name of the member that is read at each place.
using UnsetReads = std::map<ReadPlace, std::string>;

} // namespace cu2asc::simulator
