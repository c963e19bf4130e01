/// Stands in for PyTorch's header, which a CPU build cannot compile.
#pragma once

#include <c10/macros/Macros.h>
