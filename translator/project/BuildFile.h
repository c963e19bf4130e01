/// The `CMakeLists.txt` of a translation.
#pragma once

#include "common/Program.h"

namespace cu2asc {

struct BuildNeeds {
  bool isExecutable = false;
  std::vector<std::string> packages; ///< CMake packages whose `Name::Name_CXX` the program links, such as "OpenMP".
};

/// `program` has the output's own paths, relative to its folder.
std::string buildFileText(const Program &program, const BuildNeeds &needs);

} // namespace cu2asc
