// One element-wise operation, indexed in the many ways that people do.
#include "buffers.h"

__global__ void constantBlock(const float *x, float *y, int n) { // vector
    int i = 256 * blockIdx.x + threadIdx.x;
    if (n > i) y[i] = x[i] * 3;
}

__global__ void namedParts(const float *x, float *y, unsigned n) { // vector
    const unsigned t = threadIdx.x, b = blockIdx.x, size = blockDim.x;
    const unsigned start = b * size;
    if (start + t <= n - 1) *(y + start + t) = x[t + start] + 1;
}

__global__ void shiftedPointers(const float *x, float *y, int n) { // vector
    x += blockIdx.x * blockDim.x;
    y += blockIdx.x * blockDim.x;
    if (blockIdx.x * blockDim.x + threadIdx.x < n) y[threadIdx.x] = -x[threadIdx.x];
}

__global__ void whileStride(const float *x, float *y, size_t n) { // vector
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    while (i < n) {
        y[i] += x[i];
        i += blockDim.x * gridDim.x;
    }
}

__global__ void wideStride(const float *x, float *y, int64_t n) { // vector
    for (int64_t i = blockIdx.x * (int64_t)blockDim.x + threadIdx.x; i < n; i += (int64_t)gridDim.x * blockDim.x)
        y[i] = x[i] + i % 7 + (float)i;
}

__global__ void fourEach(const float *x, float *y, int n) { // vector
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    for (int k = 0; k < 4; ++k)
        if (first + k < n) y[first + k] = fmaxf(x[first + k], 0);
}

__global__ void blockStripes(const float *x, float *y, int n) { // vector
    int i = blockIdx.x * blockDim.x * 4 + threadIdx.x;
#pragma unroll
    for (int k = 0; k < 4; ++k, i += blockDim.x)
        if (i < n) y[i] = x[i] * x[i];
}

__global__ void constantStripes(const float *x, float *y, int n) { // vector
    for (int k = 0; k < 4; ++k) {
        const int i = blockIdx.x * 1024 + k * 256 + threadIdx.x;
        if (i < n) y[i] = x[i] + 5;
    }
}

__global__ void constantStride(const float *x, float *y, int n) { // vector
    for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += 128 * gridDim.x) y[i] = x[i] + 6;
}

__global__ void chunkEach(const float *x, float *y, int n, int chunk) { // vector
    const int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    const int end = min(begin + chunk, n);
    for (int i = begin; i < end; ++i) y[i] = x[i] - 2;
}

__global__ void packedWithTail(const float *x, float *y, int n) { // vector
    const int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    if (i + 3 < n) {
        float4 v = *reinterpret_cast<const float4 *>(x + i);
        v.x *= 2, v.y *= 2, v.z *= 2, v.w *= 2;
        *reinterpret_cast<float4 *>(y + i) = v;
    } else {
        for (int k = i; k < n; ++k) y[k] = x[k] * 2;
    }
}

__global__ void flatGrid(const float *x, float *y, int n) { // vector
    const int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] / 3;
}

__global__ void flatBlock(const float *x, float *y, int n) { // vector
    const int i = blockIdx.x * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] * 0.5;
}

__global__ void rowPerBlock(const float *x, const float *scale, float *y, int columns) { // vector
    const float factor = scale[blockIdx.x];
    for (int c = threadIdx.x; c < columns; c += blockDim.x) y[blockIdx.x * columns + c] = x[blockIdx.x * columns + c] * factor;
}

__global__ void rowsAlongX(const float *x, float *y, int rows, int columns) { // vector
    const int r = blockIdx.x * blockDim.x + threadIdx.x, c = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < columns) y[r * columns + c] = x[r * columns + c] + r - c;
}

__global__ void bothStrides(const float *x, float *y, int rows, int columns) { // vector
    for (int r = blockIdx.y * blockDim.y + threadIdx.y; r < rows; r += gridDim.y * blockDim.y)
        for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < columns; c += gridDim.x * blockDim.x)
            y[r * columns + c] = x[r * columns + c] + 4;
}

__global__ void dividedIndex(const float *x, const float *bias, float *y, int n, int columns) { // vector
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] = x[i] + bias[i % columns] * bias[i / columns];
}

__global__ void backwards(const float *x, float *y, unsigned n) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[n - 1 - i] = x[i];
}

int main() {
    for (const int n : {1, 1021, 200003}) {
        const int columns = n < 500 ? 1 : 499, rows = n / columns;
        const Buffer<float> x(n);
        constantBlock<<<blocksFor(n), 256>>>(x, Buffer<float>(n), n);
        namedParts<<<blocksFor(n, 96), 96>>>(x, Buffer<float>(n), n);
        shiftedPointers<<<blocksFor(n), 256>>>(x, Buffer<float>(n), n);
        whileStride<<<7, 33>>>(x, Buffer<float>(n), n);
        wideStride<<<32, 128>>>(x, Buffer<float>(n), n);
        fourEach<<<blocksFor(n, 1024), 256>>>(x, Buffer<float>(n), n);
        blockStripes<<<blocksFor(n, 1024), 256>>>(x, Buffer<float>(n), n);
        constantStripes<<<blocksFor(n, 1024), 256>>>(x, Buffer<float>(n), n);
        constantStride<<<10, 128>>>(x, Buffer<float>(n), n);
        chunkEach<<<blocksFor(n, 32 * 50), 32>>>(x, Buffer<float>(n), n, 50);
        packedWithTail<<<blocksFor(n, 1024), 256>>>(x, Buffer<float>(n), n);
        flatGrid<<<dim3(5, blocksFor(n, 5 * 128)), 128>>>(x, Buffer<float>(n), n);
        flatBlock<<<blocksFor(n), dim3(16, 16)>>>(x, Buffer<float>(n), n);
        rowPerBlock<<<rows, 128>>>(x, x, Buffer<float>(n), columns);
        rowsAlongX<<<dim3(blocksFor(rows, 16), blocksFor(columns, 16)), dim3(16, 16)>>>(x, Buffer<float>(n), rows, columns);
        bothStrides<<<dim3(3, 2), dim3(32, 4)>>>(x, Buffer<float>(n), rows, columns);
        dividedIndex<<<20, 256>>>(x, x, Buffer<float>(n), n, columns);
        backwards<<<blocksFor(n), 256>>>(x, Buffer<float>(n), n);
    }
}
