/// The vendor's C API for the cu2asc simulator, written from its documented interface.
#pragma once

#include "c_api/memory_calls.h"
#include "c_api/system_calls.h"

#if __NPU_ARCH__ == 3510
#include "c_api/register_calls.h"
#endif
