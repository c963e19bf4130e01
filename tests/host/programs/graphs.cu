// A captured graph and a built one, each launched twice.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

__global__ void step(int *v, int by) { v[threadIdx.x] = v[threadIdx.x] * 2 + by; }

int main() {
    int *v, *got, by = 1;
    cudaMalloc(&v, 16);
    cudaMallocHost(&got, 16);
    cudaMemset(v, 0, 16);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraph_t captured, built;
    cudaGraphExec_t first, second;

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    step<<<1, 4, 0, stream>>>(v, by);
    cudaMemcpyAsync(got, v, 16, cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &captured);
    cudaGraphInstantiate(&first, captured, nullptr, nullptr, 0);
    cudaGraphDestroy(captured);
    by = 5;
    for (int i = 0; i < 2; i++) cudaGraphLaunch(first, stream);
    cudaStreamSynchronize(stream);
    REQUIRE(got[3] == 3);

    void *arguments[] = {&v, &by};
    cudaKernelNodeParams kernel = {(void *)step, dim3(1), dim3(4), 0, arguments, nullptr};
    cudaGraphNode_t compute, copy;
    cudaGraphCreate(&built, 0);
    cudaGraphAddMemcpyNode1D(&copy, built, nullptr, 0, got, v, 16, cudaMemcpyDeviceToHost);
    cudaGraphAddKernelNode(&compute, built, nullptr, 0, &kernel);
    cudaGraphAddDependencies(built, &compute, &copy, 1);
    cudaGraphInstantiate(&second, built, nullptr, nullptr, 0);
    for (int i = 0; i < 2; i++) cudaGraphLaunch(second, stream);
    cudaStreamSynchronize(stream);
    REQUIRE(got[3] == 27);
    cudaGraphExecDestroy(second);
    printf("PASS\n");
}
