// The runtime API's results and errors, as CUDA documents them. Prints each check that fails.
#include <cuda.h>
#include <thread>

#define CHECK(condition) if (!(condition)) printf("FAIL line %d\n", __LINE__)

__constant__ int step;
__managed__ int launches;

extern "C" __global__ void add(int *p) {
  p[threadIdx.x] += step;
  if (threadIdx.x == 0) ++launches;
}

int first(const int *p) {
  int value = -1;
  cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

void errors(int *p) {
  add<<<1, 2048>>>(p);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
  std::thread([] { CHECK(cudaGetLastError() == cudaSuccess); }).join();
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration && cudaGetLastError() == cudaSuccess);
  int onHost[64];
  CHECK(cudaMemcpy(onHost, p, sizeof onHost, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
  CHECK(cudaFree(p + 1) == cudaErrorInvalidValue && cudaFree(nullptr) == cudaSuccess);
  CHECK(cudaSetDevice(99) == cudaErrorInvalidDevice);
  void *tooLarge;
  CHECK(cudaMalloc(&tooLarge, size_t(1) << 50) == cudaErrorMemoryAllocation);
  CHECK(strcmp(cudaGetErrorString(cudaGetLastError()), "out of memory") == 0);
}

void graphs(int *p) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add<<<1, 8, 0, stream>>>(p);
  cudaLaunchHostFunc(stream, [](void *) { launches += 100; }, nullptr);
  cudaStreamEndCapture(stream, &graph);
  CHECK(first(p) == 0);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
  cudaGraphLaunch(executable, stream);
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess && first(p) == 10 && launches == 202);
  cudaStreamDestroy(stream);
}

void driver(int *p) {
  CUmodule module;
  CUfunction function;
  void *arguments[] = {&p};
  cuModuleLoad(&module, "kernels.fatbin");
  CHECK(cuModuleGetFunction(&function, module, "missing") == CUDA_ERROR_NOT_FOUND);
  CHECK(cuModuleGetFunction(&function, module, "add") == CUDA_SUCCESS);
  CHECK(cuLaunchKernel(function, 1, 1, 1, 8, 1, 1, 0, nullptr, arguments, nullptr) == CUDA_SUCCESS && first(p) == 15);
}

int main() {
  int *p, five = 5;
  cudaMalloc(&p, 8 * sizeof(int));
  cudaMemset(p, 0, 8 * sizeof(int));
  cudaMemcpyToSymbol(step, &five, sizeof five);
  errors(p);
  graphs(p);
  driver(p);
  printf("done\n");
}
