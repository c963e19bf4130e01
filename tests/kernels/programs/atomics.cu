// Every atomic on shared and global memory, with and without its result; fences, locks and the last block.
#include "expect.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int kBlocks = 5, kThreads = 40, kAll = kBlocks * kThreads;

__global__ void by_dma(int *ints, float *total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(ints, i);
  atomicSub(ints + 1, i);
  atomicMin(ints + 2, scrambled(i));
  atomicMax(ints + 3, scrambled(i));
  atomicAdd((unsigned *)ints + 4, 0x40000001u);
  atomicAdd(total, i * 0.25f);
}

__device__ void everyKind(unsigned *words, unsigned i) {
  atomicOr(words, 1u << i % 20); // one core
  atomicXor(words + 1, i * i);
  atomicAnd(words + 2, ~(1u << i % 9));
  atomicInc(words + 3, 6u);
  atomicDec(words + 4, 6u);
  atomicMax(words + 5, i << 24);
  atomicMin(words + 6, (i << 24) + 7);
  atomicCAS(words + 7, 0xffffu, 42u);
  // Whatever the order, each value is either handed back once or left in place.
  atomicAdd(words + 9, atomicExch(words + 8, i) - i);
}

__global__ void on_global(unsigned *words) {
  everyKind(words, blockIdx.x * blockDim.x + threadIdx.x);
}

__global__ void on_shared(unsigned *out) {
  __shared__ unsigned words[10];
  if (threadIdx.x < 10) words[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  everyKind(words, threadIdx.x);
  __syncthreads();
  if (threadIdx.x < 10) out[threadIdx.x] = words[threadIdx.x];
}

__global__ void fold_exchanged(unsigned *words) {
  words[9] += words[8];
  words[8] = 0;
}

struct Totals {
  unsigned long long wide;
  long long lowest;
  double real;
  __half half;
  __nv_bfloat16 brain;
  __half2 pair;
  unsigned short flag;
};

__global__ void other_types(Totals *totals) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals->wide, 1ull << 31);
  atomicMin(&totals->lowest, -(long long)i * 0x100000000ll);
  atomicAdd(&totals->real, i * 0.125);
  atomicAdd(&totals->half, __float2half(0.5f));
  atomicAdd(&totals->brain, __float2bfloat16(1.0f));
  atomicAdd(&totals->pair, __floats2half2_rn(1, -2));
  atomicCAS(&totals->flag, (unsigned short)0, (unsigned short)9);
}

__global__ void float_max_by_cas(float *largest) {
  const float value = scrambled(blockIdx.x * blockDim.x + threadIdx.x) * 0.5f;
  int seen = *(int *)largest, assumed;
  do {
    assumed = seen;
    seen = atomicCAS((int *)largest, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (seen != assumed);
}

__global__ void tickets(int *counter, int *taken) { taken[atomicAdd(counter, 1)] += 1; }

__device__ unsigned finished = 0;

__global__ void last_block(volatile int *partial, int *total) {
  __shared__ int sum;
  __shared__ bool isLast;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd_block(&sum, blockIdx.x * blockDim.x + threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    isLast = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
}

__global__ void spin_lock(int *lock, volatile int *total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *total = *total + threadIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void shared_lock(int *total) {
  __shared__ int lock;
  __shared__ volatile int sum;
  if (threadIdx.x == 0) sum = lock = 0;
  __syncthreads();
  for (bool done = false; !done;) {
    if (atomicExch(&lock, 1) != 0) continue;
    sum += threadIdx.x;
    __threadfence_block();
    atomicExch(&lock, 0);
    done = true;
  }
  __syncthreads();
  if (threadIdx.x == 0) *total = sum;
}

// Each block waits for the one that started before it.
__global__ void chained(int *counter, volatile int *prefix) {
  if (threadIdx.x != 0) return;
  const int turn = atomicAdd(counter, 1);
  while (turn > 0 && prefix[turn - 1] == 0) {
  }
  prefix[turn] = (turn > 0 ? prefix[turn - 1] : 0) + turn + 1;
}

static unsigned initialWord(int k) { return k == 2 || k == 6 || k == 7 ? 0xffff : 0; }

static unsigned finalWord(int k) {
  unsigned squares = 0;
  for (unsigned i = 0; i < kAll; ++i) squares ^= i * i;
  const unsigned wanted[] = {0xfffff, squares, 0xfe00, kAll % 7, 7 - kAll % 7, (kAll - 1u) << 24, 7, 42, 0, 0};
  return wanted[k];
}

int main() {
  const int sum = kAll * (kAll - 1) / 2;
  int lowest = 0, highest = 0;
  for (int i = 0; i < kAll; ++i) lowest = min(lowest, scrambled(i)), highest = max(highest, scrambled(i));

  const Array<int> ints(5);
  const Array<float> total(1), largest(1);
  by_dma<<<kBlocks, kThreads>>>(ints.data, total.data);
  const int wanted[] = {sum, -sum, lowest, highest, kAll};
  ints.expect("by_dma", [&](int k) { return wanted[k]; });
  total.expect("by_dma", [&](int) { return sum * 0.25f; });

  const Array<unsigned> global(10, initialWord), shared(10, initialWord);
  on_global<<<kBlocks, kThreads>>>(global.data);
  fold_exchanged<<<1, 1>>>(global.data);
  global.expect("on_global", finalWord);
  on_shared<<<1, kAll>>>(shared.data);
  fold_exchanged<<<1, 1>>>(shared.data);
  shared.expect("on_shared", finalWord);

  const Array<Totals> totals(1);
  other_types<<<kBlocks, kThreads>>>(totals.data);
  totals.check("other_types", [&](int, const Totals &got) {
    return got.wide == 100ull << 32 && got.lowest == -199 * 0x100000000ll && got.real == sum * 0.125 &&
           __half2float(got.half) == 100 && __bfloat162float(got.brain) == 200 && __half2float(got.pair.y) == -400 &&
           got.flag == 9;
  });
  float_max_by_cas<<<kBlocks, kThreads>>>(largest.data);
  largest.expect("float_max_by_cas", [&](int) { return highest * 0.5f; });

  const Array<int> counter(1), taken(kAll), partial(kBlocks), twice(1), lock(1), guarded(1), turn(1), prefix(kBlocks);
  tickets<<<kBlocks, kThreads>>>(counter.data, taken.data);
  taken.expect("tickets", [](int) { return 1; });
  for (int round = 0; round < 2; ++round) last_block<<<kBlocks, kThreads>>>(partial.data, twice.data);
  twice.expect("last_block", [&](int) { return 2 * sum; });
  spin_lock<<<kBlocks, kThreads>>>(lock.data, guarded.data);
  guarded.expect("spin_lock", [](int) { return kBlocks * 780; });
  shared_lock<<<1, kThreads>>>(guarded.data);
  guarded.expect("shared_lock", [](int) { return 780; });
  chained<<<kBlocks, kThreads>>>(turn.data, prefix.data);
  prefix.expect("chained", [](int k) { return (k + 1) * (k + 2) / 2; });
  return finish();
}
