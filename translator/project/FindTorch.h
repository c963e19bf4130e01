/// Finds the PyTorch that an extension is read with.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"

namespace cu2asc {

/// Sets `program.torch` from the Python interpreter, if one is named, and from any include folders that hold PyTorch's
/// or Python's headers. False after adding an error.
bool findTorch(const std::string &python, Program &program, Diagnostics &diagnostics);

} // namespace cu2asc
