// Adds two vectors of floats, whose length is no multiple of the block size.
#include <cstdio>
#include <vector>

__global__ void vectorAdd(const float *a, const float *b, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
}

int main() {
    const int n = 100003;
    const size_t bytes = n * sizeof(float);
    std::vector<float> a(n), b(n), sum(n);
    for (int i = 0; i < n; ++i) {
        a[i] = 0.25f * i;
        b[i] = 1000.0f - i;
    }

    float *deviceA, *deviceB, *deviceSum;
    cudaMalloc(&deviceA, bytes);
    cudaMalloc(&deviceB, bytes);
    cudaMalloc(&deviceSum, bytes);
    cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice);
    vectorAdd<<<(n + 255) / 256, 256>>>(deviceA, deviceB, deviceSum, n);
    cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost);
    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceSum);

    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += sum[i] != a[i] + b[i];
    printf("%d of %d sums are wrong\n", wrong, n);
    return wrong == 0 ? 0 : 1;
}
