/// The atomics of threads have the same names as those of the scalar unit.
#pragma once

#include "ascendc/atomics.h"
#include "simt_api/common_functions.h"
