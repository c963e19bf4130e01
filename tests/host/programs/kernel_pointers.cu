// Kernels as values: pointers, tables, template arguments and launches from an array of arguments.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

__global__ void add(int *v, int n) { v[threadIdx.x] += n; }
template <int Shift> __global__ void __launch_bounds__(64) shift(int *v, int n) { v[threadIdx.x] = (v[threadIdx.x] << Shift) + n; }

using Kernel = void (*)(int *, int);
template <Kernel K> void byTemplate(int *v) { K<<<1, 4>>>(v, 1); }
template <class K> void byArgument(K kernel, int *v) { kernel<<<1, 4>>>(v, 2); }

#define TUNE_AND_RUN(kernel)                                    \
    cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferShared); \
    kernel<<<1, 4>>>(v, 0)

int main() {
    int *v, n = 3, blocks = 0;
    cudaMallocManaged(&v, 16);
    cudaMemset(v, 0, 16);
    const Kernel table[] = {add, &shift<1>};
    for (int i = 0; i < 2; i++) table[i]<<<1, 4>>>(v, 5);
    (*table[0])<<<1, 4>>>(v, 1);
    byTemplate<add>(v);
    byArgument(shift<2>, v);
    void *arguments[] = {&v, &n};
    REQUIRE(cudaLaunchKernel((void *)add, 1, 4, arguments) == cudaSuccess);
    cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{1, 4, 0, nullptr, &overlap, 1};
    REQUIRE(cudaLaunchKernelEx(&config, add, v, 0) == cudaSuccess);
    TUNE_AND_RUN(add);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0);
    cudaDeviceSynchronize();
    REQUIRE(v[3] == 73 && blocks == 8);
    printf("PASS\n");
}
