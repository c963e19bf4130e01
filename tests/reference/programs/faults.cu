// Each kernel but `clean` has one fault, on the line that names it. The first argument picks the kernel.
#include <cassert>
#include <string>

__global__ void pastTheEnd(int *p) { p[threadIdx.x + 1] = 1; } // pastTheEnd:
__global__ void inLastBlock(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // inLastBlock:
__global__ void beforeTheStart(int *p) { p[0] = p[(int)threadIdx.x - 1]; } // beforeTheStart:
__global__ void nullPointer(int *p) { p[0] = *(int *)(size_t)p[1]; } // nullPointer:
__global__ void freed(int *p) { p[0] = 1; } // freed:
__global__ void hostPointer(int *p) { p[0] = 1; } // hostPointer:

__global__ void localArray(int *p) {
  int local[4] = {1, 2, 3, 4};
  p[threadIdx.x] = local[threadIdx.x]; // localArray:
}

__global__ void sharedArray(int *p) {
  __shared__ int tile[32];
  tile[threadIdx.x] = 1; // sharedArray:
  __syncthreads();
  p[threadIdx.x] = tile[0];
}

__global__ void dynamicShared(int *p) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = p[0]; // dynamicShared:
}

__global__ void readAfterWrite(int *p) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x + 1;
  p[threadIdx.x] = tile[threadIdx.x ^ 32]; // readAfterWrite:
}

__global__ void writeAfterRead(int *p) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  const int other = tile[threadIdx.x ^ 32]; // writeAfterRead:
  tile[threadIdx.x] = other;
  __syncthreads();
  p[threadIdx.x] = tile[threadIdx.x];
}

__global__ void failedAssert(int *p) { assert(p[0] == 1); } // failedAssert:

// None of these is a race.
__global__ void clean(int *p) {
  __shared__ int flag, count, tile[64];
  __shared__ char bytes[64];
  flag = 7;
  bytes[threadIdx.x] = 1;
  tile[threadIdx.x] = threadIdx.x;
  if (threadIdx.x == 0) count = 0;
  __syncwarp();
  const int neighbour = tile[threadIdx.x ^ 1];
  __syncthreads();
  atomicAdd(&count, bytes[63 - threadIdx.x]);
  __syncthreads();
  p[threadIdx.x] = flag + neighbour + count;
}

int main(int, char **argv) {
  const std::string name = argv[1];
  int onHost[64], *p;
  cudaMalloc(&p, sizeof onHost);
  cudaMemset(p, 0, sizeof onHost);
  if (name == "freed") cudaFree(p);
#define LAUNCH(kernel) if (name == #kernel) kernel<<<1, 64, 128>>>(name == "hostPointer" ? onHost : p)
  if (name == "inLastBlock") inLastBlock<<<5, 13>>>(p);
  LAUNCH(pastTheEnd);
  LAUNCH(beforeTheStart);
  LAUNCH(nullPointer);
  LAUNCH(freed);
  LAUNCH(hostPointer);
  LAUNCH(localArray);
  LAUNCH(sharedArray);
  LAUNCH(dynamicShared);
  LAUNCH(readAfterWrite);
  LAUNCH(writeAfterRead);
  LAUNCH(failedAssert);
  LAUNCH(clean);
  cudaMemcpy(onHost, p, sizeof onHost, cudaMemcpyDeviceToHost);
  return onHost[2] == 7 + 3 + 64 ? 0 : 9;
}
