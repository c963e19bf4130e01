// The start of every generated program.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__constant__ int kTable[8] = {3, -1, 4, 1, -5, 9, 2000000000, 6};

struct Record {
  int key;
  short level;
  unsigned char flags[2];
};

template <class T> __device__ void exchange(T &a, T &b) {
  const T first = a;
  a = b;
  b = first;
}

template <class T> struct Pair {
  T first, second;
  __device__ void exchange() { ::exchange(first, second); }
  __device__ T pick(bool takeFirst) const { return takeFirst ? first : second; }
};

template <class T> __device__ T rotateBlock(T *tile, int t, int threads, T value) {
  tile[t] = value;
  __syncthreads();
  value = tile[(t + 1) % threads];
  __syncthreads();
  return value;
}

template <class T> __device__ T sum(T a, T b) { return a + b; }

__device__ float bounded(float x) { return fminf(fmaxf(x, -4.0f), 4.0f); }

// Device memory of one type, named by its letter in the generator's grammar. '0' is zeros, and 'F' and 'I' are
// small whole floats and ints.
struct Buffer {
  char type;
  size_t bytes, width;
  unsigned long long infinity; // The bits of one, for a floating type.
  unsigned char *host;
  void *data;

  Buffer(char letter, size_t size, unsigned long long seed);
  ~Buffer();
  unsigned long long element(unsigned long long random, bool awkward) const;
  void fetch();
  void report(const char *label);
};

__attribute__((noinline)) Buffer::Buffer(char letter, size_t size, unsigned long long seed) : type(letter), bytes(size) {
  width = strchr("lqd", type) ? 8 : strchr("shB", type) ? 2 : type == 'c' ? 1 : 4;
  infinity = type == 'd' ? 0x7ffull << 52 : type == 'f' ? 0x7f800000 : type == 'h' ? 0x7c00 : type == 'B' ? 0x7f80 : 0;
  host = (unsigned char *)calloc(bytes, 1);
  const bool awkward = seed % 3 == 0;
  for (size_t at = 0; at < bytes && type != '0'; at += width) {
    seed = seed * 6364136223846793005ull + 1442695040888963407ull;
    const unsigned long long bits = element(seed ^ seed >> 29, awkward);
    memcpy(host + at, &bits, width);
  }
  cudaMalloc(&data, bytes);
  cudaMemcpy(data, host, bytes, cudaMemcpyHostToDevice);
}

__attribute__((noinline)) Buffer::~Buffer() {
  cudaFree(data);
  free(host);
}

// Awkward data has extremes, and infinities, NaNs and subnormal numbers.
unsigned long long Buffer::element(unsigned long long random, bool awkward) const {
  const int whole = (int)(random >> 40) % 9 - 4;
  const float real = whole;
  unsigned realBits;
  memcpy(&realBits, &real, sizeof real);
  if (type == 'F' || type == 'I') return type == 'F' ? realBits : whole;
  const unsigned long long sign = 1ull << (8 * width - 1), unit = infinity & -infinity, pick = random >> 58;
  if (infinity == 0) return awkward && pick < 8 ? sign - pick % 2 : pick < 32 ? random : random % 41 - 20;
  const unsigned long long special[] = {infinity, infinity | unit / 2, infinity - 1, 5, unit};
  if (awkward && pick < 5) return (random & sign) | special[pick];
  if (pick == 5) return 0;
  // Few fraction bits give ties and equal values.
  const unsigned long long fraction = random & (pick < 24 ? unit - unit / 4 : unit - 1);
  return (random >> 3 & sign) | ((infinity / 2 & infinity) + (pick % 8 - 3) * unit) | fraction;
}

__attribute__((noinline)) void Buffer::fetch() { cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost); }

// The hash makes the comparison exact, where `verify` would allow floats a tolerance. All NaNs count as one, and so do
// both zeros.
__attribute__((noinline)) void Buffer::report(const char *label) {
  fetch();
  unsigned long long hash = 0;
  for (size_t at = 0; at < bytes; at += width) {
    unsigned long long bits = 0;
    memcpy(&bits, host + at, width);
    const unsigned long long size = bits & ((1ull << (8 * width - 1)) - 1);
    if (infinity != 0 && (size == 0 || size > infinity)) bits = size == 0 ? 0 : ~0ull;
    hash = (hash ^ bits ^ hash >> 31) * 0x9e3779b97f4a7c15ull;
  }
  char letters[14] = {};
  for (int k = 0; k < 13; ++k, hash /= 26) letters[k] = 'a' + hash % 26;
  printf("%s %s\n", label, letters);
}
