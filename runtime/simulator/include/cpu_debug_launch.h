/// With the vendor's tools this turns `<<<>>>` into a CPU launch. Here every launch is one.
#pragma once

#include "tikicpulib.h"
