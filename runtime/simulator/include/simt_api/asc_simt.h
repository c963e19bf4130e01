/// The SIMT API of the Ascend 950 for the cu2asc simulator, written from its documented interface.
#pragma once

#include "simt_api/common_functions.h"
#include "simt_api/device_functions.h"
#include "simt_api/math_functions.h"
#include "simt_api/vector_functions.h"
