// Multiplies 16 pairs of uint16_t in 2 blocks. Each block's share is half of a 32-byte DMA unit.
#include <cstdint>
#include <cstdio>

constexpr int kElements = 16;
constexpr int kBlocks = 2;

__global__ void vecMul(const uint16_t *x, const uint16_t *y, uint16_t *product) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    product[i] = x[i] * y[i];
}

int main() {
    uint16_t x[kElements], y[kElements], product[kElements];
    for (int i = 0; i < kElements; ++i) {
        x[i] = 1 + 40 * i;
        y[i] = 2 + 17 * i; // The last few products wrap round.
    }

    uint16_t *deviceX, *deviceY, *deviceProduct;
    cudaMalloc(&deviceX, sizeof x);
    cudaMalloc(&deviceY, sizeof y);
    cudaMalloc(&deviceProduct, sizeof product);
    cudaMemcpy(deviceX, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceY, y, sizeof y, cudaMemcpyHostToDevice);
    vecMul<<<kBlocks, kElements / kBlocks>>>(deviceX, deviceY, deviceProduct);
    cudaMemcpy(product, deviceProduct, sizeof product, cudaMemcpyDeviceToHost);
    cudaFree(deviceX);
    cudaFree(deviceY);
    cudaFree(deviceProduct);

    for (int i = 0; i < kElements; ++i) printf("%d * %d = %d (mod 65536)\n", x[i], y[i], product[i]);
    return 0;
}
