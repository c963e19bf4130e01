/// Ascend C for the cu2asc simulator, written from the documented interface of CANN 8 and 9 for Atlas A2.
#pragma once

#include "ascendc/cube.h"
#include "ascendc/data_copy.h"
#include "ascendc/math_library.h"
#include "ascendc/pipe.h"
#include "ascendc/row_library.h"
#include "ascendc/scalar.h"
#include "ascendc/sync.h"
#include "ascendc/vector.h"
#include "ascendc/vector_across.h"
