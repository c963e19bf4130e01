// Reductions within a block. Sums are stored as their bits, so that another order of additions would show.
#include "buffers.h"

#include <cmath>

constexpr unsigned ALL = 0xffffffff;

__device__ float sumDown(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(ALL, value, offset);
    return value;
}

__device__ float sumAcross(float value) {
    for (int mask = 16; mask > 0; mask >>= 1) value = __shfl_xor_sync(ALL, value, mask) + value;
    return value;
}

// uses FoldRows FoldWarps KeepEvery Inbox
__global__ void twoLevels(const float *in, int *out, int cols) { // vector
    __shared__ float totals[32];
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    float sum = 0;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += in[blockIdx.x * cols + c];
    sum = sumDown(sum);
    if (lane == 0) totals[warp] = sum;
    __syncthreads();
    sum = threadIdx.x < blockDim.x / 32 ? totals[lane] : 0;
    if (warp == 0) sum = sumDown(sum);
    if (threadIdx.x == 0) out[blockIdx.x] = __float_as_int(sum);
}

// uses FoldWarps
__global__ void everyWarpRepeatsIt(const float *in, int *out) { // vector
    __shared__ float totals[32];
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    const float sum = sumAcross(in[i]);
    if (lane == 0) totals[threadIdx.x >> 5] = sum;
    __syncthreads();
    const float total = sumAcross(lane < blockDim.x / 32 ? totals[lane] : 0.0f);
    out[i] = __float_as_int(total - sumAcross(lane < blockDim.x / 32 ? totals[lane] * threadIdx.x : 0.0f));
}

// Every lane's partial sum is used, so the shuffles must stay.
// uses ShuffleDown
__global__ void partialSums(const float *in, int *out) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float_as_int(sumDown(in[i]));
}

// uses FoldRows FoldWarps
__global__ void extremesPastNan(const float *in, float *out, int cols) { // vector
    float low = NAN, high = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) {
        const float x = in[blockIdx.x * cols + c], root = sqrtf(blockIdx.x == 0 ? fabsf(x) : x - blockIdx.x * 4);
        low = fminf(low, root);
        high = fmaxf(root, high);
    }
    for (int mask = 16; mask > 0; mask >>= 1) {
        low = fminf(low, __shfl_xor_sync(ALL, low, mask));
        high = fmaxf(high, __shfl_xor_sync(ALL, high, mask));
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x % 2 == 0 ? low : high;
}

// uses Merge
__global__ void trees(const float *in, int *out) { // vector
    extern __shared__ float sums[];
    float *largest = sums + blockDim.x + 3;
    const int t = threadIdx.x;
    sums[t] = in[blockIdx.x * blockDim.x + t];
    largest[t] = sqrtf(sums[t]);
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) {
            sums[t] = sums[t + step] + sums[t];
            largest[t] = fmaxf(largest[t], largest[t + step]);
        }
        __syncthreads();
    }
    out[blockIdx.x * blockDim.x + t] = __float_as_int(sums[t] + fmaxf(largest[t], 0));
}

// uses Merge
__global__ void warpSynchronousTail(const int *in, int *out) { // vector
    __shared__ volatile int sums[64];
    const int t = threadIdx.x;
    sums[t] = in[blockIdx.x * 64 + t];
    __syncthreads();
    if (t < 32) {
        for (int step = 32; step > 0; step /= 2) sums[t] += sums[t + step];
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}

// uses StartGroups FoldRows
__global__ void rowOfThreadsARow(const float *a, const float *x, int *y, int rows, int cols) { // vector
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    float dot = 0;
    for (int c = threadIdx.x; c < cols; c += 32) dot += a[row * cols + c] * x[c];
    dot = sumDown(dot);
    if (threadIdx.x == 0) y[row] = __float_as_int(dot);
}

// uses StartGroups FoldWarps Outbox
__global__ void warpARow(const int *in, int *out, int rows, int cols) { // vector
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    int top = -1000;
    for (int c = lane; c < cols; c += 32) top = max(top, in[row * cols + c]);
    top = __reduce_max_sync(ALL, top);
    for (int c = lane; c < cols; c += 32) out[row * cols + c] = in[row * cols + c] - top;
}

int main() {
    const Buffer<float> floats(110 * 9001, -8, 0.0137f, 1201);
    const Integers<int> integers(110 * 9001, -500, 1000);
    for (const int threads : {32, 96, 1024}) {
        for (const int cols : {5, 333, 9001}) {
            twoLevels<<<110, threads>>>(floats, Buffer<int>(110), cols);
            extremesPastNan<<<4, threads>>>(floats, Buffer<float>(4 * threads), cols);
        }
        everyWarpRepeatsIt<<<3, threads>>>(floats, Buffer<int>(3 * threads));
        partialSums<<<3, threads>>>(floats, Buffer<int>(3 * threads));
    }
    for (const int threads : {2, 24, 256}) trees<<<3, threads, 8 * threads + 12>>>(floats, Buffer<int>(3 * threads));
    warpSynchronousTail<<<3, 64>>>(integers, Buffer<int>(3));
    for (const int cols : {5, 333, 9001}) {
        rowOfThreadsARow<<<35, dim3(32, 3)>>>(floats, floats, Buffer<int>(103), 103, cols);
        warpARow<<<26, 128>>>(integers, Buffer<int>(103 * cols), 103, cols);
    }
}
