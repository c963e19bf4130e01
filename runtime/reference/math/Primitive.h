/// How the reference defines a math primitive of runtime/cuda/include.
#pragma once

#define CU2ASC_PRIMITIVE(Result, name, ...) extern "C" Result __cu2asc_math_##name(__VA_ARGS__) noexcept
