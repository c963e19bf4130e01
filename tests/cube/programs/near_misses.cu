// Every kernel here looks like a matrix product and is not one that the Cube unit can compute.
#include "matrices.cuh"

#define NAIVE(name, ...)                                                                                               \
  __global__ void name(const float *a, const float *b, float *c, int n) {                                              \
    const int i = ROW, j = COLUMN;                                                                                     \
    if (i >= n || j >= n) return;                                                                                      \
    float s = 0;                                                                                                       \
    __VA_ARGS__;                                                                                                       \
    c[i * n + j] = s;                                                                                                  \
  }
#define EACH for (int p = 0; p < n; ++p)
#define TERM a[i * n + p] * b[p * n + j]

NAIVE(triangularSum, for (int p = 0; p <= i; ++p) s += TERM)
NAIVE(triangularResult, if (j > i) return; EACH s += TERM)
NAIVE(skipsDiagonal, EACH if (p != i) s += TERM)
NAIVE(skipsNegative, EACH if (a[i * n + p] > 0) s += TERM)
NAIVE(stopsAtLimit, EACH { s += TERM; if (s > 1) break; })
NAIVE(everyOtherTerm, for (int p = 0; p < n; p += 2) s += TERM)
NAIVE(largestTerm, EACH s = fmaxf(s, TERM))
NAIVE(decays, EACH s = 0.5f * s + TERM)
NAIVE(lastTerm, EACH s = TERM)
NAIVE(addsFactors, EACH s += a[i * n + p] + b[p * n + j])
NAIVE(distance, EACH s += (a[i * n + p] - b[p * n + j]) * (a[i * n + p] - b[p * n + j]))
NAIVE(weighted, EACH s += TERM * p)
NAIVE(sameRowTwice, EACH s += a[i * n + p] * b[i * n + p])
NAIVE(factorWithBoth, EACH s += a[i * n + p] * b[i + j + p])
NAIVE(rotated, EACH s += a[i * n + (p + j) % n] * b[p * n + j])
NAIVE(twice, for (int again = 0; again < 2; ++again) EACH s += TERM)
NAIVE(roundsTerms, EACH s += __half2float(__hmul(__float2half(a[i * n + p]), __float2half(b[p * n + j]))))
NAIVE(roundsSums, EACH s = __half2float(__float2half(s + TERM)))
NAIVE(sumsInDouble, double wide = 0; EACH wide += double(a[i * n + p]) * b[p * n + j]; s = wide)
NAIVE(lateFactor, float x = 0; EACH { s += x * b[p * n + j]; x = a[i * n + p]; })
NAIVE(addsIdentity, EACH s += TERM; s += i == j)
NAIVE(storesTwoElements, EACH s += TERM; c[n * n + i * n + j] = -s)
NAIVE(sumsOnlyInside, if (i > 0) EACH s += TERM)
NAIVE(readsOnlyIfLarge, EACH s += TERM; if (s > 1e9f) s = a[i * n + j + (1 << 28)])

#define TILED(name, storeA, term)                                                                                      \
  __global__ void name(const float *a, const float *b, float *c, int n) {                                              \
    __shared__ float as[8][8], bs[8][8];                                                                               \
    const int tx = threadIdx.x, ty = threadIdx.y, i = ROW, j = COLUMN;                                                 \
    float s = 0;                                                                                                       \
    for (int t = 0; t < n; t += 8) {                                                                                   \
      storeA;                                                                                                          \
      bs[ty][tx] = b[(t + ty) * n + j];                                                                                \
      __syncthreads();                                                                                                 \
      for (int p = 0; p < 8; ++p) s += term;                                                                           \
      __syncthreads();                                                                                                 \
    }                                                                                                                  \
    c[i * n + j] = s;                                                                                                  \
  }
#define FILL as[ty][tx] = a[i * n + t + tx]

TILED(flippedTile, FILL, as[p][ty] * bs[p][tx])
TILED(reversedTile, FILL, as[ty][7 - p] * bs[p][tx])
TILED(sameTileEachTime, as[ty][tx] = a[i * n + tx], as[ty][p] * bs[p][tx])
TILED(tileFilledOnce, if (t == 0) FILL, as[ty][p] * bs[p][tx])
TILED(maskedTile, as[ty][tx] = tx <= ty ? a[i * n + t + tx] : 0, as[ty][p] * bs[p][tx])
TILED(tileOfSums, as[ty][tx] = s + 1, as[ty][p] * bs[p][tx])
TILED(patchedTile, FILL; __syncthreads(); if (tx == 0) as[ty][3] = 1, as[ty][p] * bs[p][tx])

int main() {
  const int n = 16;
  const Floats a(n * n), b(n * n);
#define RUN(name) name<<<dim3(2, 2), dim3(8, 8)>>>(a, b, Floats(2 * n * n), n);
  RUN(triangularSum) RUN(triangularResult) RUN(skipsDiagonal) RUN(skipsNegative) RUN(stopsAtLimit) RUN(everyOtherTerm)
  RUN(largestTerm) RUN(decays) RUN(lastTerm) RUN(addsFactors) RUN(distance) RUN(weighted) RUN(sameRowTwice)
  RUN(factorWithBoth) RUN(rotated) RUN(twice) RUN(roundsTerms) RUN(roundsSums) RUN(sumsInDouble) RUN(lateFactor)
  RUN(addsIdentity) RUN(storesTwoElements) RUN(sumsOnlyInside) RUN(readsOnlyIfLarge) RUN(flippedTile) RUN(reversedTile)
  RUN(sameTileEachTime) RUN(tileFilledOnce) RUN(maskedTile) RUN(tileOfSums) RUN(patchedTile)
}
