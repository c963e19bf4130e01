#pragma once

#include <thrust/reduce.h>
