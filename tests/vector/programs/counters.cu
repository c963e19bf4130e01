// Loop counters and indexes that look simpler than they are.
#include "buffers.h"

__global__ void readBeforeLoop(const int *a, int *total, int n, int width) { // vector
    const int q = blockIdx.x * blockDim.x + threadIdx.x;
    if (q >= n) return;
    int j = q * width;
    const int first = a[j];
    for (; j < q * width + width; j++) atomicAdd(total, first * a[j]);
}

__global__ void startChangesLater(const float *x, float *y, int n, int rounds) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int from = 0; from < rounds;) {
        int j = from;
        from += 2;
        for (; j < from; ++j) sum += x[j * n + i];
    }
    y[i] = sum;
}

__global__ void unsignedShift(const float *x, const int *keys, float *y, unsigned n, unsigned shift) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && keys[i] + i >= 704) y[i] = x[i + shift];
}

__global__ void unsignedShiftInMemory(const float *x, const int *keys, float *y, unsigned n, const unsigned *shift) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, by = *shift;
    if (i < n && keys[i] + i >= 704) y[i + by] = x[i];
}

__global__ void boundPastUnsignedShift(const float *x, float *y, unsigned n, const unsigned *shift) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, by = *shift;
    if (i + by < n) y[i + by] = x[i + by];
}

int main() {
    const int n = 3001;
    const Buffer<float> x(6 * n);
    const Integers<int> keys(n, 0, 4), numbers(5 * n, -3, 7), shift(1, -700, 1);
    readBeforeLoop<<<blocksFor(n), 256>>>(numbers, Integers<int>(1, 0, 1), n, 5);
    startChangesLater<<<blocksFor(n), 256>>>(x, Buffer<float>(n), n, 6);
    unsignedShift<<<blocksFor(n), 256>>>(x, keys, Buffer<float>(n), n, -700);
    unsignedShiftInMemory<<<blocksFor(n), 256>>>(x, keys, Buffer<float>(n), n, shift.as<unsigned>());
    boundPastUnsignedShift<<<blocksFor(n + 700), 256>>>(x, Buffer<float>(n), n, shift.as<unsigned>());
}
