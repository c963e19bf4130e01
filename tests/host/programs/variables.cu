// Device, constant and managed variables, and device functions that host code still needs.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

struct Cell {
    __device__ Cell() {}
    __device__ int get() const { return value + cg::this_thread_block().thread_rank(); }
    int value;
};

__device__ constexpr int count() { return 4; }
__device__ int lane() { return threadIdx.x; }
__host__ __device__ inline int onlyInKernels() { return lane(); }

namespace table {
__constant__ int weights[count()] = {1, 2, 3, 4}, bias; // Two at once.
}
#define BEGIN_TABLE(name) static const __device__ int name[] = {
#define END_TABLE() };
BEGIN_TABLE(zeros)
    0, 0, 0, 0,
END_TABLE()

__device__ int *target;
__device__ Cell cell;
__managed__ int total = 5;

__global__ void weigh() {
    target[lane()] = table::weights[onlyInKernels()] + table::bias + cell.get() + zeros[lane()];
    atomicAdd(&total, 1);
}

int main() {
    int *v, bias = 10, last = 40, got[4], *address;
    size_t bytes = 0;
    cudaMalloc(&v, sizeof got);
    cudaMemcpyToSymbol(target, &v, sizeof v);
    cudaMemcpyToSymbol(table::bias, &bias, 4);
    cudaMemcpyToSymbol(table::weights, &last, 4, 12);
    REQUIRE(cudaMemcpyToSymbol(table::bias, got, 8) == cudaErrorInvalidValue);
    total += 1;
    weigh<<<1, 4>>>();
    cudaMemcpy(got, v, sizeof got, cudaMemcpyDeviceToHost);
    REQUIRE(got[0] == 11 && got[3] == 53 && total == 10);
    cudaGetSymbolAddress((void **)&address, table::weights);
    cudaGetSymbolSize(&bytes, table::weights);
    cudaMemcpy(got, address, bytes, cudaMemcpyDeviceToHost);
    REQUIRE(got[1] == 2 && got[3] == 40);
    printf("PASS\n");
}
