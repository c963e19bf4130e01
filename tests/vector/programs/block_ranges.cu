// Blocks that pick lanes by position, copy tiles by a flat index, keep a running best, or take turns at memory.
#include "buffers.h"

#include <algorithm>
#include <cmath>

// uses shared.Add
__global__ void scanInPlace(const int *in, int *out, int *totals) { // vector
    __shared__ int s[256];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = in[i];
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2) {
        const int before = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += before;
        __syncthreads();
    }
    out[i] = s[t];
    if (t == blockDim.x - 1) totals[blockIdx.x] = s[t];
}

// uses LanesBelow
__global__ void scanGuarded(const float *in, float *out) { // vector
    __shared__ float s[256];
    const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = in[i];
    __syncthreads();
    for (unsigned d = 1; d < blockDim.x; d <<= 1) {
        float before = 0;
        if (t >= d) before = s[t - d];
        __syncthreads();
        if (t >= d) s[t] += before;
        __syncthreads();
    }
    out[i] = s[t];
}

// uses LanesUpTo
__global__ void scanPingPong(const float *in, float *out) { // vector
    __shared__ float s[2][256];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    int from = 0;
    s[0][t] = in[i];
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2, from = 1 - from) {
        if (t > d - 1) s[1 - from][t] = s[from][t] + s[from][t - d];
        else s[1 - from][t] = s[from][t];
        __syncthreads();
    }
    out[i] = s[from][t];
}

// uses KeepEvery
__global__ void lastOfEachWarp(const int *in, int *out) { // vector
    __shared__ int last[8];
    const int t = threadIdx.x, value = in[blockIdx.x * blockDim.x + t];
    if (t < 8) last[t] = -1;
    __syncthreads();
    if (t % 32 == 31) last[t / 32] = value;
    __syncthreads();
    if (t < 8) out[blockIdx.x * 8 + t] = last[t];
}

// uses FindBestRows
__global__ void runningBest(const float *in, float *best, int *where, int columns) { // vector
    __shared__ float values[256];
    float value = -INFINITY;
    int index = -1;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) {
        const float x = in[blockIdx.x * columns + c], key = x == 3 ? NAN : x;
        if (value < key) value = key, index = c;
    }
    values[threadIdx.x] = value;
    __syncthreads();
    best[blockIdx.x * blockDim.x + threadIdx.x] = values[blockDim.x - 1 - threadIdx.x];
    where[blockIdx.x * blockDim.x + threadIdx.x] = index;
}

// uses rowQueues.Store
__global__ void flatHalo(const float *in, float *out, int width, int height) { // vector
    __shared__ float tile[18][19];
    const int left = blockIdx.x * 16 - 1, top = blockIdx.y * 16 - 1;
    for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < 18 * 18; i += blockDim.x * blockDim.y) {
        const int x = left + i % 18, y = top + i / 18;
        tile[i / 18][i % 18] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    }
    __syncthreads();
    const int x = left + 1 + threadIdx.x, y = top + 1 + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = tile[threadIdx.y][threadIdx.x + 2] - tile[threadIdx.y + 2][threadIdx.x];
}

// uses LoadRows
__global__ void flatTranspose(const int *in, int *out, int side, int elements) { // vector
    extern __shared__ int tile[];
    for (int i = threadIdx.x; i < elements; i += blockDim.x) tile[i / side * (side + 1) + i % side] = in[blockIdx.x * elements + i];
    __syncthreads();
    for (int i = threadIdx.x; i < elements; i += blockDim.x) out[blockIdx.x * elements + i] = tile[i % side * (side + 1) + i / side];
}

// uses FoldRows
__global__ void seededMaximum(const float *in, float *out, int columns) { // vector
    __shared__ float s[256];
    float top = in[blockIdx.x * columns];
    for (int c = threadIdx.x; c < columns; c += blockDim.x) top = fmaxf(top, in[blockIdx.x * columns + c]);
    s[threadIdx.x] = top;
    __syncthreads();
    const float lowest = -2, other = s[threadIdx.x ^ 1];
    out[blockIdx.x * blockDim.x + threadIdx.x] = std::min(std::max(other, lowest), top);
}

// uses StoreUniform
__global__ void maximumByExchange(const float *in, float *top, int n) { // mixed
    __shared__ float s[256];
    float mine = -INFINITY;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) mine = fmaxf(mine, in[i]);
    s[threadIdx.x] = mine;
    for (int half = blockDim.x / 2; __syncthreads(), half > 0; half /= 2)
        if (threadIdx.x < half) s[threadIdx.x] = fmaxf(s[threadIdx.x], s[threadIdx.x + half]);
    if (threadIdx.x != 0) return;
    int *bits = (int *)top, seen = *bits, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __float_as_int(fmaxf(s[0], __int_as_float(assumed))));
    } while (seen != assumed);
}

// uses StoreUniform
__global__ void lastBlockAdds(const int *in, volatile int *parts, unsigned *tickets, int *total, int n) { // mixed
    __shared__ int sum;
    __shared__ bool isLast;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) mine += in[i];
    atomicAdd(&sum, mine);
    __syncthreads();
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = sum;
        __threadfence();
        isLast = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (!isLast) return;
    mine = 0;
    for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x) mine += parts[i];
    atomicAdd(total, mine);
}

int main() {
    const int blocks = 53;
    const Buffer<float> x(blocks * 7001);
    const Integers<int> numbers(blocks * 7001, -50, 100);
    for (const int threads : {16, 80, 256}) {
        const int n = blocks * threads;
        scanInPlace<<<blocks, threads>>>(numbers, Integers<int>(n, 0, 1), Integers<int>(blocks, 0, 1));
        scanGuarded<<<blocks, threads>>>(x, Buffer<float>(n));
        scanPingPong<<<blocks, threads>>>(x, Buffer<float>(n));
        lastOfEachWarp<<<blocks, threads>>>(numbers, Integers<int>(blocks * 8, 0, 1));
        for (const int columns : {7, 300, 7001}) {
            runningBest<<<blocks, threads>>>(x, Buffer<float>(n), Integers<int>(n, 0, 1), columns);
            seededMaximum<<<blocks, threads>>>(x, Buffer<float>(n), columns);
        }
        for (const int side : {1, 7, 32, 45})
            flatTranspose<<<blocks, threads, side * (side + 1) * 4>>>(numbers, Integers<int>(blocks * side * side, 0, 1), side, side * side);
    }
    maximumByExchange<<<9, 256>>>(x, Buffer<float>(1), blocks * 7001);
    lastBlockAdds<<<9, 256>>>(numbers, Integers<int>(9, 0, 1), Integers<unsigned>(1, 0, 1), Integers<int>(1, 0, 1), blocks * 7001);
    flatHalo<<<dim3(7, 5), dim3(16, 16)>>>(x, Buffer<float>(101 * 77), 101, 77);
}
