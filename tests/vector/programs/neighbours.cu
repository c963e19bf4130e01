// Threads that read more than their own element.
#include "buffers.h"

#define PIXEL(x, y)                                                                                                    \
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;                    \
    if (x >= width || y >= height) return

__global__ void difference(const float *in, float *out, unsigned n) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i - 1 < n - 1) out[i] = in[i] - in[i - 1];
}

__global__ void laplace(const float *in, float *out, int width, int height) { // vector
    PIXEL(x, y);
    const int i = y * width + x;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) out[i] = in[i];
    else out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4 * in[i];
}

__global__ void clampedBlur(const uint8_t *in, uint8_t *out, int width, int height) { // vector
    PIXEL(x, y);
    int sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) sum += in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    out[y * width + x] = sum / 9;
}

__global__ void convolve(const float *in, const float *taps, float *out, int radius, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int k = -radius; k <= radius; ++k)
        if (i + k >= 0 && i + k < n) sum += in[i + k] * taps[k + radius];
    out[i] = sum;
}

__global__ void wrapRound(const float *in, float *out, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[(i + n - 1) % n] + in[(i + 1) % n];
}

__global__ void pool(const float *in, float *out, int width, int height) { // vector
    PIXEL(x, y);
    const float *corner = in + y * 2 * width * 2 + x * 2;
    out[y * width + x] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[width * 2], corner[width * 2 + 1]));
}

__global__ void enlarge(const float *in, float *out, int width, int height) { // vector
    PIXEL(x, y);
    out[y * width + x] = in[y / 2 * width + x / 2];
}

__global__ void turn(const float *in, float *out, int width, int height) { // vector
    PIXEL(x, y);
    out[x * height + y] = in[y * width + x];
}

__global__ void columnSums(const float *in, float *out, int width, int height) { // vector
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= width) return;
    float sum = 0;
    for (int y = 0; y < height; ++y) sum += in[y * width + x];
    out[x] = sum;
}

__global__ void rowSums(const float *in, float *out, int width, int height) { // vector
    const int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (y >= height) return;
    float sum = 0;
    for (int x = 0; x < width; ++x) sum += in[y * width + x];
    out[y] = sum;
}

__global__ void channelBias(float *image, const float *bias, int channels, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) image[i] += bias[i % channels];
}

__global__ void shortRows(const float *in, float *out, int width, int height) { // vector
    PIXEL(x, y);
    out[y * width + x] = in[y * width + x] * 2;
}

__global__ void rotate(float *q, const float *angles, int half) { // vector
    float *row = q + blockIdx.x * 2 * half;
    for (int i = threadIdx.x; i < half; i += blockDim.x) {
        const float a = row[i], b = row[i + half], c = cosf(angles[i]), s = sinf(angles[i]);
        row[i] = a * c - b * s;
        row[i + half] = a * s + b * c;
    }
}

__global__ void rotateHeads(float *q, const float *angles, int heads, int size) { // vector
    const int half = size / 2;
    for (int i = threadIdx.x; i < heads * half; i += blockDim.x) {
        float *head = q + (blockIdx.x * heads + i / half) * size;
        const float a = head[i % half], b = head[i % half + half], c = angles[blockIdx.x * half + i % half];
        head[i % half] = a * c - b;
        head[i % half + half] = a + b * c;
    }
}

__global__ void swapAxes(const float *in, float *out, int inner, int middle, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const int c = i % inner, rest = i / inner, b = rest % middle, a = rest / middle;
    if (c > 0) out[(b * (n / inner / middle) + a) * inner + c] = in[i] + a;
}

int main() {
    for (const int width : {2, 611}) {
        const int height = width / 3 + 1, n = width * height;
        const dim3 block(16, 16), grid(blocksFor(width, 16), blocksFor(height, 16));
        const Buffer<float> in(4 * n + 16);
        difference<<<blocksFor(n), 256>>>(in, Buffer<float>(n), n);
        laplace<<<grid, block>>>(in, Buffer<float>(n), width, height);
        clampedBlur<<<grid, block>>>(Integers<uint8_t>(n, 0, 256), Integers<uint8_t>(n, 0, 9), width, height);
        convolve<<<blocksFor(n), 256>>>(in, in, Buffer<float>(n), 4, n);
        wrapRound<<<blocksFor(n), 256>>>(in, Buffer<float>(n), n);
        pool<<<grid, block>>>(in, Buffer<float>(n), width, height);
        enlarge<<<grid, block>>>(in, Buffer<float>(n), width, height);
        turn<<<grid, block>>>(in, Buffer<float>(n), width, height);
        columnSums<<<blocksFor(width), 256>>>(in, Buffer<float>(width), width, height);
        rowSums<<<blocksFor(height), 256>>>(in, Buffer<float>(height), width, height);
        channelBias<<<blocksFor(n), 256>>>(Buffer<float>(n), in, 3, n);
        shortRows<<<dim3(1, blocksFor(n / 5 + 1, 16)), block>>>(in, Buffer<float>(n), 5, n / 5);
        rotateHeads<<<height, 96>>>(Buffer<float>(height * 12 * 40), Buffer<float>(height * 20), 12, 40);
        swapAxes<<<blocksFor(24 * 30 * height), 256>>>(Buffer<float>(24 * 30 * height), Buffer<float>(24 * 30 * height), 24, 30, 24 * 30 * height);
        channelBias<<<blocksFor(n), 256>>>(Buffer<float>(n), Buffer<float>(300), 300, n);
        rotate<<<height, 64>>>(Buffer<float>(n), in, width / 2);
    }
}
