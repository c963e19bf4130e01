/// The compiler driver sends the calls of device code to the simulator.
#pragma once

#include <cassert>
#include <cstdio>

#ifndef __NPU_COMPILER_INTERNAL_PURE_SIMT__
#include "kernel_operator.h"
#endif
