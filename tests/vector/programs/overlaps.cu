// Launches whose threads depend on their own earlier writes, so that reordering them would change the result.
#include "buffers.h"

__global__ void shifted(const int *in, int *out, int n) { // scalar
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = in[i] + 1;
}

__global__ void inPlace(const int *in, int *out, int n) { // vector
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = in[i] + 1;
}

__global__ void runningSums(int *rows, int width) { // vector
    int *row = rows + (blockIdx.x * blockDim.x + threadIdx.x) * width;
    for (int x = 1; x < width; ++x) row[x] += row[x - 1];
}

__global__ void lastRowWins(const int *in, int *out, int rows, int pitch) { // scalar
    for (int r = 0; r < rows; ++r)
        for (int x = 0; x < 40; ++x) out[r * pitch + x] = in[r * 40 + x];
}

__global__ void twoOutputs(int *a, int *b, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    a[i] = i;
    b[i] = -i;
}

__global__ void nearHalves(int *row, int count, int gap) { // scalar
    for (int i = threadIdx.x; i < count; i += blockDim.x) row[i + gap] += row[i];
}

__global__ void otherBlockSize(int *a, int n) { // scalar
    for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += gridDim.x * 128) a[i] = 7;
}

__global__ void twoInPlace(const int *a, const int *b, int *o, int *p, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    o[i] = a[i] * 2;
    p[i] = b[i] * 3;
}

__global__ void rowsTakeTurns(const int *owner, int *out, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && owner[i] == blockIdx.y) out[i] = i;
}

__global__ void redBlack(float *cells, int width, int height) { // scalar
    const int y = blockIdx.y + 1, x = (blockIdx.x * blockDim.x + threadIdx.x) * 2 + y % 2 + 1;
    const int i = y * width + x;
    if (x < width - 1) cells[i] = (cells[i - 1] + cells[i + 1] + cells[i - width] + cells[i + width]) / 4;
}

__global__ void negativeOffset(const int *in, int *out, unsigned offset, int n) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 9) {
        if (i + offset < 100) out[i] = 1;
    }
}

__global__ void negativeStart(int *out, unsigned offset) { // scalar
    for (unsigned i = threadIdx.x + offset; i < 100; i += blockDim.x) out[i] = i;
}

int main() {
    const int n = 5000;
    const Integers<int> a(n + 64, 0, 100), b(n, 0, 100), c(n, 0, 100);
    shifted<<<2, 32>>>(a, a + 64, n);
    inPlace<<<2, 32>>>(b, b, n);
    runningSums<<<2, 50>>>(Integers<int>(n, 0, 100), 50);
    lastRowWins<<<1, 1>>>(b, Integers<int>(n, 0, 100), 20, 10);
    twoOutputs<<<blocksFor(n), 256>>>(c, c, n);
    nearHalves<<<1, 32>>>(Integers<int>(n, 0, 100), 1000, 64);
    twoInPlace<<<blocksFor(n), 256>>>(b, c, b, c, n);
    twoInPlace<<<blocksFor(n), 256>>>(c, b, b, c, n);
    rowsTakeTurns<<<dim3(blocksFor(n), 3), 256>>>(Integers<int>(n, 0, 3), Integers<int>(n, 0, 100), n);
    redBlack<<<dim3(1, 48), 64>>>(Buffer<float>(n), 100, 50);
    negativeOffset<<<blocksFor(n), 256>>>(Integers<int>(n, 0, 100), Integers<int>(n, 0, 100), -700, n);
    negativeStart<<<1, 32>>>(Integers<int>(n, 0, 100), -7);
    otherBlockSize<<<8, 100>>>(Integers<int>(n, 0, 100), n);
}
