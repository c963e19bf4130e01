// A plain C++ file, as most callers of cuBLAS are.
#include <cublas_v2.h>

#include "check.h"

#include <cmath>

constexpr int m = 37, n = 21, k = 50, kBatches = 2, kLead = 53, kStride = kLead * 51;

/// Calls `gemm(opA, opB, a, b, c)` for each pair of operations, and checks all of c, padding included.
template <class Factor, class Result, class Gemm> void check(int batches, float alpha, float beta, Gemm gemm) {
  const auto a = numbers<float>(kBatches * kStride, 2), b = numbers<float>(kBatches * kStride, 1);
  const Buffer<Factor> deviceA(std::vector<Factor>(a.begin(), a.end())),
      deviceB(std::vector<Factor>(b.begin(), b.end()));
  for (const cublasOperation_t opA : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    for (const cublasOperation_t opB : {CUBLAS_OP_N, CUBLAS_OP_T}) {
      std::vector<float> c = numbers<float>(kBatches * kStride, 9);
      if (beta == 0) c[0] = NAN;
      const Buffer<Result> deviceC(std::vector<Result>(c.begin(), c.end()));
      CHECK(gemm(opA, opB, deviceA.data, deviceB.data, deviceC.data) == CUBLAS_STATUS_SUCCESS);
      for (int start = 0; start < batches * kStride; start += kStride) {
        for (int element = 0; element < m * n; ++element) {
          const int row = element % m, column = element / m;
          float sum = 0, &result = c[start + column * kLead + row];
          for (int i = 0; i < k; ++i)
            sum += a[start + (opA == CUBLAS_OP_N ? i * kLead + row : row * kLead + i)] *
                   b[start + (opB == CUBLAS_OP_N ? column * kLead + i : i * kLead + column)];
          result = alpha * sum + (beta == 0 ? 0 : beta * result);
        }
      }
      const std::vector<Result> got = deviceC.read();
      CHECK(std::vector<float>(got.begin(), got.end()) == c);
    }
  }
}

[[maybe_unused]] static void neverCalled(cublasHandle_t handle) { cublasSscal(handle, 0, nullptr, nullptr, 1); }

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  for (const auto &scales : {std::pair(1.f, 0.f), {2.f, 0.f}, {2.f, -3.f}})
    check<float, float>(1, scales.first, scales.second, [&](auto opA, auto opB, float *a, float *b, float *c) {
      return cublasSgemm(handle, opA, opB, m, n, k, &scales.first, a, kLead, b, kLead, &scales.second, c, kLead);
    });
  const __half one = 1.f;
  check<__half, __half>(kBatches, 1, 1, [&](auto opA, auto opB, __half *a, __half *b, __half *c) {
    return cublasHgemmStridedBatched(handle, opA, opB, m, n, k, &one, a, kLead, kStride, b, kLead, kStride, &one, c,
                                     kLead, kStride, kBatches);
  });
  const float alpha = 1, beta = 0;
  check<__nv_bfloat16, float>(1, alpha, beta, [&](auto opA, auto opB, void *a, void *b, void *c) {
    return cublasGemmEx(handle, opA, opB, m, n, k, &alpha, a, CUDA_R_16BF, kLead, b, CUDA_R_16BF, kLead, &beta, c,
                        CUDA_R_32F, kLead, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
  });
  CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &alpha, nullptr, m - 1, nullptr, k, &beta, nullptr, m) ==
        CUBLAS_STATUS_INVALID_VALUE);
  cublasDestroy(handle);
  return finish();
}
