/// What every CUDA file has without asking: launches, memory, streams, and the C headers that nvcc brings in.
#pragma once

#include "cu2asc/host_math.h"
#include "cu2asc/launch.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <new>
#include <stdio.h>
#include <string.h>
#include <time.h>
