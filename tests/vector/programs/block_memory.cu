// How a block in lock-step moves data: fetching ahead, tiles in two dimensions, and histograms.
#include "buffers.h"

// The second loop reads what the first wrote, so it must not be fetched early.
// uses Inbox Outbox
__global__ void twoPasses(const float *in, const __nv_bfloat16 *weights, float *out, int cols) { // vector
    const float *x = in + blockIdx.x * cols;
    float *y = out + blockIdx.x * cols;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) y[c] = x[c] * __bfloat162float(weights[c]);
    __syncthreads();
    for (int c = threadIdx.x; c < cols; c += blockDim.x) y[c] += c;
}

// Rows have their own lengths, and some are empty.
// uses Inbox LookAhead
__global__ void raggedRows(const uint8_t *in, const int *lengths, int *out, int pitch) { // vector
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    int sum = 0;
    for (int c = threadIdx.x; c < lengths[blockIdx.x]; c += blockDim.x) sum += in[blockIdx.x * pitch + c];
    atomicAdd(&total, sum);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}

// uses Inbox Outbox
__global__ void gridStride(half *values, float *sums, int n) { // vector
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        const half value = values[i];
        values[i] = value + value;
        sum += __half2float(value);
    }
    sums[blockIdx.x * blockDim.x + threadIdx.x] = __shfl_xor_sync(0xffffffff, sum, 1);
}

// uses KeepPatterns
template <class T, int TILE>
__global__ void transposeTiles(const T *in, T *out, unsigned width, unsigned height) { // vector
    __shared__ T tile[TILE][TILE + 1];
    const unsigned x = blockIdx.x * TILE, y = blockIdx.y * TILE;
    for (int r = threadIdx.y; r < TILE; r += blockDim.y) {
        if (x + threadIdx.x < width && y + r < height) tile[r][threadIdx.x] = in[(y + r) * width + x + threadIdx.x];
    }
    __syncthreads();
    for (int j = 0; j < TILE; j += 4) {
        if (y + threadIdx.x < height && width > x + threadIdx.y + j)
            out[(x + threadIdx.y + j) * height + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y + j];
    }
}

// uses KeepPatterns
__global__ void haloTile(const float *in, float *out, int width, int height) { // vector
    __shared__ float tile[12][18];
    const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx - 1, y = blockIdx.y * 10 + ty - 1;
    tile[ty][tx] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    __syncthreads();
    if (tx > 0 && tx < 17 && ty > 0 && ty < 11 && x < width && y < height)
        out[y * width + x] = tile[ty - 1][tx] + tile[ty + 1][tx] - tile[ty][tx - 1] * tile[ty][tx + 1];
}

// uses shared.Count
__global__ void countValues(const int *values, int *out, int n, int skipped) { // vector
    __shared__ int counts[1500];
    for (int b = threadIdx.x; b < 1500; b += blockDim.x) counts[b] = b;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        atomicAdd(&counts[values[i]], 1);
    }
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        if (values[i] != skipped) atomicAdd(&counts[values[i] / 2], -3);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < 1500; b += blockDim.x) out[blockIdx.x * 1500 + b] = counts[b];
}

int main() {
    for (const int cols : {7, 500, 9001}) {
        const Buffer<float> in(101 * cols);
        const Buffer<__nv_bfloat16> weights(cols);
        twoPasses<<<101, 64>>>(in, weights, Buffer<float>(101 * cols), cols);
        twoPasses<<<101, 64>>>(in, weights, in, cols);
    }
    raggedRows<<<150, 48>>>(Integers<uint8_t>(150 * 9000, 0, 256), Buffer<int>(150, 0, 1499, 7), Buffer<int>(150), 9000);
    for (const int n : {100, 5000, 700001}) gridStride<<<53, 32>>>(Buffer<half>(n), Buffer<float>(53 * 32), n);
    transposeTiles<float, 32><<<dim3(4, 3), dim3(32, 4)>>>(Buffer<float>(101 * 70), Buffer<float>(101 * 70), 101, 70);
    transposeTiles<half, 64><<<dim3(3, 2), dim3(64, 4)>>>(Buffer<half>(150 * 128), Buffer<half>(150 * 128), 150, 128);
    haloTile<<<dim3(5, 4), dim3(18, 12)>>>(Buffer<float>(75 * 33), Buffer<float>(75 * 33), 75, 33);
    for (const unsigned values : {1, 10, 256, 300})
        countValues<<<2, 128>>>(Integers<int>(30011, 3, values), Buffer<int>(2 * 1500), 30011, 7);
    countValues<<<2, 128>>>(Integers<int>(300, 0, 1500), Buffer<int>(2 * 1500), 300, 7);
}
