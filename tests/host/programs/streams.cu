// Default-stream ordering, events, callbacks, host threads, and pinned, mapped and stream-ordered memory.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

#include <thread>

__global__ void step(int *v, int by) { v[threadIdx.x] = v[threadIdx.x] * 2 + by; }

void CUDART_CB note(cudaStream_t, cudaError_t status, void *seen) { static_cast<int *>(seen)[1] = static_cast<int *>(seen)[0] + status; }

int main() {
    int *v, *pinned, *mapped, *scratch, *none = (int *)8;
    cudaStream_t blocking, detached;
    cudaEvent_t start, done;
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithFlags(&detached, cudaStreamNonBlocking);
    cudaEventCreate(&start);
    cudaEventCreate(&done);
    REQUIRE(cudaMalloc(&none, 0) == cudaSuccess && none == nullptr && cudaFree(none) == cudaSuccess);
    cudaMalloc(&v, 16);
    cudaHostAlloc(&pinned, 16, cudaHostAllocMapped);

    cudaEventRecord(start);
    cudaMemsetAsync(v, 0, 16);
    step<<<1, 4, 0, blocking>>>(v, 1);
    step<<<1, 4>>>(v, 2);
    cudaEventRecord(done);
    cudaStreamWaitEvent(detached, done, 0);
    cudaMallocAsync(&scratch, 16, detached);
    cudaMemcpyAsync(scratch, v, 16, cudaMemcpyDeviceToDevice, detached);
    step<<<1, 4, 0, detached>>>(scratch, 3);
    cudaMemcpyAsync(pinned, scratch, 16, cudaMemcpyDeviceToHost, detached);
    cudaFreeAsync(scratch, detached);
    cudaStreamAddCallback(detached, note, pinned, 0);
    cudaStreamSynchronize(detached);
    float milliseconds = -1;
    REQUIRE(pinned[1] == 11 && cudaEventElapsedTime(&milliseconds, start, done) == cudaSuccess && milliseconds >= 0);

    cudaHostGetDevicePointer(&mapped, pinned, 0);
    std::thread([&] {
        step<<<1, 4, 0, cudaStreamPerThread>>>(mapped, 0);
        cudaStreamSynchronize(cudaStreamPerThread);
    }).join();
    REQUIRE(pinned[3] == 22 && cudaStreamQuery(blocking) == cudaSuccess);
    cudaStreamDestroy(blocking);
    cudaEventDestroy(start);
    cudaFreeHost(pinned);
    printf("PASS\n");
}
