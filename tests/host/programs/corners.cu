// Less common spellings of the runtime API, and calls whose order differs from run to run.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <thread>
#include <unistd.h>
#include <vector>

#define REQUIRE(condition) if (!(condition)) printf("FAIL at line %d\n", __LINE__), exit(1)

namespace cg = cooperative_groups;

__device__ int counter = 5;

__global__ void count() { ++counter; }
__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }

__global__ void timed(long long *ticks) {
    const long long start = clock64();
    ticks[threadIdx.x] = clock64() - start;
}

__global__ void wideTiles(int *sums) {
    __shared__ cg::block_tile_memory<256> memory;
    const auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
    const int sum = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
    const int extra = tile.shfl((int)threadIdx.x, 100) + tile.any(threadIdx.x == 200);
    if (tile.thread_rank() == 0) sums[tile.meta_group_rank()] = sum + extra;
}

int *zeroes(int count) {
    int *values;
    cudaMalloc(&values, count * sizeof(int));
    cudaMemset(values, 0, count * sizeof(int));
    return values;
}

int firstOf(const int *values) {
    int got[2];
    REQUIRE(cudaMemcpy2D(got, 4, values, 8, 4, 2, cudaMemcpyKind::cudaMemcpyDefault) == cudaError::cudaSuccess);
    return got[0];
}

void destroyDuringCapture() {
    int *values = zeroes(4);
    cudaStream_t raw, side;
    cudaStreamCreate(&raw);
    const std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> origin(raw, &cudaStreamDestroy);
    cudaStreamCreate(&side);
    cudaEvent_t forked, joined;
    cudaEventCreate(&forked);
    cudaEventCreate(&joined);
    cudaStreamBeginCapture(origin.get(), cudaStreamCaptureModeGlobal);
    cudaEventRecord(forked, origin.get());
    cudaStreamWaitEvent(side, forked);
    add<<<1, 4, 0, side>>>(values, 3);
    cudaEventRecord(joined, side);
    cudaStreamWaitEvent(origin.get(), joined);
    REQUIRE(cudaStreamDestroy(side) == cudaSuccess);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(origin.get(), &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, origin.get());
    REQUIRE(firstOf(values) == 3);
}

void allocateFromThreads() {
    std::vector<std::thread> threads;
    for (int id = 1; id <= 6; ++id) {
        threads.emplace_back([id] {
            usleep((getpid() * id * 7) % 13 * 1000); // Another order on each side.
            int *values = zeroes(32);
            cudaLaunchConfig_t config = {};
            config.gridDim = 1;
            config.blockDim = 32;
            cudaLaunchKernelEx(&config, add, values, (short)id);
            REQUIRE(firstOf(values) == id);
        });
    }
    for (std::thread &thread : threads) thread.join();
}

int main() {
    destroyDuringCapture();
    allocateFromThreads();

    int *sums = zeroes(4);
    wideTiles<<<1, 256>>>(sums);
    REQUIRE(firstOf(sums) == 127 * 64 + 100);
    timed<<<1, 16>>>((long long *)zeroes(32));

    char bus[16];
    REQUIRE(cudaDeviceGetPCIBusId(bus, sizeof bus, 0) == cudaSuccess);
    int seen = 0;
    count<<<1, 1>>>();
    cudaDeviceReset();
    count<<<1, 1>>>();
    cudaMemcpyFromSymbol(&seen, counter, sizeof seen);
    REQUIRE(seen == 6);
    printf("%s PASS\n", bus);
}
