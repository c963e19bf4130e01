/// The functions of cuComplex.h, under their own names. Our cuComplex.h compiles this file for device code too.
#pragma once

#ifndef __CU2ASC_FOR_CUDA
#include "cu2asc/vector_types.h"

#include <math.h>
#define __CU2ASC_PORTABLE
#endif

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// Division and magnitude scale their operands, so that no square overflows.
#define CU2ASC_COMPLEX(Complex, Real, f)                                                                               \
  __CU2ASC_PORTABLE inline Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }             \
  __CU2ASC_PORTABLE inline Real cuCreal##f(Complex a) { return a.x; }                                                  \
  __CU2ASC_PORTABLE inline Real cuCimag##f(Complex a) { return a.y; }                                                  \
  __CU2ASC_PORTABLE inline Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                        \
  __CU2ASC_PORTABLE inline Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                  \
  __CU2ASC_PORTABLE inline Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                  \
  __CU2ASC_PORTABLE inline Complex cuCmul##f(Complex a, Complex b) {                                                   \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                                             \
  }                                                                                                                    \
  __CU2ASC_PORTABLE inline Complex cuCfma##f(Complex a, Complex b, Complex c) {                                        \
    return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x};                                                 \
  }                                                                                                                    \
  __CU2ASC_PORTABLE inline Complex cuCdiv##f(Complex a, Complex b) {                                                   \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                              \
    const Complex top = {a.x * scale, a.y * scale}, bottom = {b.x * scale, b.y * scale};                               \
    const Real inverse = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                                              \
    const Complex product = cuCmul##f(top, cuConj##f(bottom));                                                         \
    return {product.x * inverse, product.y * inverse};                                                                 \
  }                                                                                                                    \
  __CU2ASC_PORTABLE inline Real cuCabs##f(Complex a) {                                                                 \
    const Real large = fmax##f(fabs##f(a.x), fabs##f(a.y)), ratio = fmin##f(fabs##f(a.x), fabs##f(a.y)) / large;       \
    const bool isOrdinary = ratio <= 1 && a.x == a.x && a.y == a.y;                                                    \
    return isOrdinary ? large * sqrt##f(1 + ratio * ratio) : fabs##f(a.x) + fabs##f(a.y);                              \
  }
CU2ASC_COMPLEX(cuFloatComplex, float, f)
CU2ASC_COMPLEX(cuDoubleComplex, double, )
#undef CU2ASC_COMPLEX

__CU2ASC_PORTABLE inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
__CU2ASC_PORTABLE inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
__CU2ASC_PORTABLE inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y)};
}
