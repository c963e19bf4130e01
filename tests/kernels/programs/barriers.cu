// Shared memory and block barriers in every position, and state that outgrows local memory.
#include "expect.cuh"

__device__ int rotate(int *tile, int value) {
  tile[threadIdx.x] = value;
  __syncthreads();
  value = tile[(threadIdx.x + 1) % blockDim.x];
  __syncthreads();
  return value;
}

__global__ void in_loops_and_branches(int *out) {
  __shared__ int tile[50];
  int value = threadIdx.x;
  for (int k = 0; k < 6; ++k) {
    if (k == 1) continue;
    if (k > blockIdx.x + 1) break;
    value = k % 2 ? rotate(tile, value) : rotate(tile, value) + 100;
  }
  out[blockIdx.x * 50 + threadIdx.x] = value;
}

__global__ void until_settled(int *out) {
  __shared__ int level[40];
  __shared__ bool changed;
  const int t = threadIdx.x;
  level[t] = t == blockIdx.x ? 0 : 1000;
  do {
    __syncthreads();
    if (t == 0) changed = false;
    const int best = min(level[max(t - 1, 0)], level[min(t + 1, 39)]) + 1;
    __syncthreads();
    if (best < level[t]) {
      level[t] = best;
      changed = true;
    }
    __syncthreads();
  } while (changed);
  out[blockIdx.x * 40 + t] = level[t];
}

__global__ void counting(int *out) {
  const int t = threadIdx.x;
  if (t >= 64) return;
  out[t] = __syncthreads_count(t % 3 == 0) + 100 * __syncthreads_and(t < 64) + 1000 * __syncthreads_or(t == 70) +
           10000 * __syncthreads_and(t != 5);
}

// The idiom of NVIDIA's samples for typed dynamic shared memory.
template <class T> struct SharedMemory {
  __device__ operator T *() {
    extern __shared__ int words[];
    return (T *)words;
  }
};

__global__ void carved(double *out) {
  extern __shared__ char bytes[];
  __shared__ short bias;
  double *wide = SharedMemory<double>();
  short *narrow = (short *)&wide[blockDim.x];
  const int t = threadIdx.x;
  wide[t] = t * 0.5;
  narrow[t] = t;
  if (t == 0) bias = 3;
  __syncthreads();
  out[t] = wide[32 - t] + ((short *)(bytes + 33 * 8))[(t + 1) % 33] + bias;
}

struct Particle {
  float3 at;
  char kind;
  long long id;
};

__global__ void structs_in_3d(int *out) {
  __shared__ Particle cube[2][3][4];
  cube[threadIdx.z][threadIdx.y][threadIdx.x] = {make_float3(threadIdx.x, threadIdx.y, threadIdx.z), 'a', blockIdx.z};
  __syncthreads();
  const Particle p = cube[1 - threadIdx.z][2 - threadIdx.y][3 - threadIdx.x];
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  out[block * 24 + threadIdx.z * 12 + threadIdx.y * 4 + threadIdx.x] =
      p.at.x + 4 * p.at.y + 12 * p.at.z + p.kind + 1000 * p.id;
}

__device__ int pick(const int *from, int index) { return from[index]; }

__global__ void any_address_space(const int *in, int *out) {
  __shared__ int tile[32];
  __shared__ const int *chosen[32];
  const int t = threadIdx.x;
  int own[2] = {t, -t};
  tile[t] = 500 + t;
  chosen[t] = t % 2 ? tile : in;
  __syncthreads();
  const int *either = t % 3 == 0 ? own : t % 3 == 1 ? tile : in;
  int *target = t < 16 ? out + t : tile + t;
  const int sum = pick(either, t & 1) + chosen[31 - t][t];
  __syncthreads();
  *target = sum;
  if (target != out + t) out[t] = tile[t];
}

__global__ void spilled_threads(int *out) { // spills
  __shared__ int tile[96];
  int history[300];
  for (int k = 0; k < 300; ++k) history[k] = k * threadIdx.x;
  const int index = rotate(tile, threadIdx.x * 3);
  out[blockIdx.x * 96 + threadIdx.x] = history[index];
}

__global__ void spilled_array(int *out) { // spills
  int sieve[50000];
  const int t = threadIdx.x;
  for (int k = t; k < 50000; k += 997) sieve[k] = k + t;
  out[t] = sieve[t + 997 * (t + 40)];
}

__global__ void large_dynamic(int *out) {
  extern __shared__ int big[];
  big[threadIdx.x * 1000] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = big[(39 - threadIdx.x) * 1000];
}

// Shared addresses have 32 bits, so an unsigned index can step backwards.
__global__ void wrapping_index(long long *out) {
  __shared__ long long values[40];
  const unsigned t = threadIdx.x;
  values[t] = t * 3;
  __syncthreads();
  const long long *end = values + blockDim.x;
  out[t] = end[~t];
}

int main() {
  const Array<long long> backwards(40);
  wrapping_index<<<1, 40>>>(backwards.data);
  backwards.expect("wrapping_index", [](int t) { return (39 - t) * 3; });
  const Array<int> rotated(200), levels(120), counts(64), cube(24 * 12), in(32, scrambled), picked(32);
  in_loops_and_branches<<<4, 50>>>(rotated.data);
  rotated.expect("in_loops_and_branches", [](int i) { return (i + i / 50 + 1) % 50 + 100 * ((i / 50 + 3) / 2); });
  until_settled<<<3, 40>>>(levels.data);
  levels.expect("until_settled", [](int i) { return abs(i % 40 - i / 40); });
  counting<<<1, 96>>>(counts.data);
  counts.expect("counting", [](int) { return 122; });

  const Array<double> halves(33);
  carved<<<1, 33, 33 * 10>>>(halves.data);
  halves.expect("carved", [](int t) { return (32 - t) * 0.5 + (t + 1) % 33 + 3; });
  structs_in_3d<<<dim3(2, 3, 2), dim3(4, 3, 2)>>>(cube.data);
  cube.expect("structs_in_3d", [](int i) { return 23 - i % 24 + 'a' + 1000 * (i / 144); });
  any_address_space<<<1, 32>>>(in.data, picked.data);
  picked.expect("any_address_space", [](int t) {
    const int first = t % 3 == 0 ? (t & 1 ? -t : t) : t % 3 == 1 ? 500 + (t & 1) : scrambled(t & 1);
    return first + (t % 2 ? scrambled(t) : 500 + t);
  });

  const Array<int> history(192), sieved(5), reversed(40);
  spilled_threads<<<2, 96>>>(history.data);
  history.expect("spilled_threads", [](int i) { return (i + 1) % 96 * 3 * (i % 96); });
  spilled_array<<<1, 5>>>(sieved.data);
  sieved.expect("spilled_array", [](int t) { return 2 * t + 997 * (t + 40); });
  cudaFuncSetAttribute(large_dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 160000);
  large_dynamic<<<1, 40, 160000>>>(reversed.data);
  reversed.expect("large_dynamic", [](int t) { return 39 - t; });
  return finish();
}
