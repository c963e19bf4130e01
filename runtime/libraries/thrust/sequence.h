#pragma once

#include <thrust/transform.h>
