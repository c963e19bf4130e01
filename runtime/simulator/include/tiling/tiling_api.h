/// The host-side helpers of the high-level API.
#pragma once

#include "ascendc/math_tiling.h"
#include "register/tilingdata_base.h"
