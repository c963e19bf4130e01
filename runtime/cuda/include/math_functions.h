/// What this header declares in the toolkit comes with cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
