// Every thread reads one shared value, and some go on to overwrite it.
#include "../../kernels/programs/expect.cuh"

__global__ void next_trip(int *out) {
  __shared__ int tile[128];
  int carried = 1;
  for (int trip = 0; trip < 40; ++trip) {
    tile[threadIdx.x] = carried + threadIdx.x;
    __syncthreads();
    carried = tile[5]; // races
  }
  out[threadIdx.x] = carried;
}

__global__ void next_statement(int *out, int n) {
  __shared__ int value;
  if (threadIdx.x >= n) return;
  if (threadIdx.x == 0) value = 7;
  __syncthreads();
  const int first = value; // races
  if (threadIdx.x == 0) value = 9;
  __syncthreads();
  out[threadIdx.x] = first * value;
}

__global__ void no_race(int *out) {
  __shared__ int pair[2];
  if (threadIdx.x == 0) pair[0] = 3;
  __syncthreads();
  const int first = pair[0];
  if (threadIdx.x == 0) pair[1] = 4;
  __syncthreads();
  out[threadIdx.x] = first * pair[1];
}

int main() {
  const Array<int> out(128);
  next_trip<<<1, 128>>>(out.data);
  out.expect("next_trip", [](int) { return 201; });
  next_statement<<<1, 128>>>(out.data, 100);
  out.expect("next_statement", [](int i) { return i < 100 ? 63 : 201; });
  no_race<<<1, 128>>>(out.data);
  out.expect("no_race", [](int) { return 12; });
  return finish();
}
