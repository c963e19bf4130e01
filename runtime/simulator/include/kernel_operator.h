/// Ascend C for the cu2asc simulator, written from the documented interface of CANN 8 and 9.
#pragma once

#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__
#error "kernel_operator.h cannot be used with --enable-simt"
#endif

#include "ascendc/cube.h"
#include "ascendc/data_copy.h"
#include "ascendc/math_library.h"
#include "ascendc/pipe.h"
#include "ascendc/row_library.h"
#include "ascendc/scalar.h"
#include "ascendc/sync.h"
#include "ascendc/vector.h"
#include "ascendc/vector_across.h"

#if __NPU_ARCH__ == 3510
#include "ascendc/register_tensor.h"
#endif
