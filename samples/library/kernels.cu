// A library with no main: one kernel that callers launch themselves, and one behind a host function.
#include <cuda_runtime.h>

__global__ void saxpy(int n, float a, const float *x, float *y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

template <int kThreads> __global__ void sumRows(const float *matrix, float *sums, int columns) {
    __shared__ float partial[kThreads];
    float sum = 0;
    for (int column = threadIdx.x; column < columns; column += kThreads) sum += matrix[blockIdx.x * columns + column];
    partial[threadIdx.x] = sum;
    __syncthreads();
    for (int half = kThreads / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

extern "C" void rowSums(const float *matrix, float *sums, int rows, int columns, cudaStream_t stream) {
    sumRows<128><<<rows, 128, 0, stream>>>(matrix, sums, columns);
}
