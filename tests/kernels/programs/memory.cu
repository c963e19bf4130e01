// Device variables, structs and pointers in global memory, large arguments, cache hints and inline PTX.
#include "expect.cuh"

struct Filter {
  float taps[3];
  int shift;
};

__constant__ Filter filter;
__constant__ int kPrimes[] = {2, 3, 5, 7};
__device__ int launches = 10;
__device__ long long squares[40];
__device__ int *late;
namespace tuning {
constexpr float kGain = 2.0f;
__device__ const short kSteps[2][2] = {{1, 2}, {3, 4}};
} // namespace tuning

__global__ void write_variables() {
  squares[threadIdx.x] = threadIdx.x * threadIdx.x;
  if (threadIdx.x == 0) ++launches;
}

__global__ void read_variables() {
  const int t = threadIdx.x;
  late[t] = filter.taps[t % 3] * tuning::kGain + filter.shift + kPrimes[t % 4] + launches + squares[39 - t] +
            tuning::kSteps[t & 1][t / 20];
}

struct Node {
  Node *next;
  char weight;
  double value;
};

struct Lists {
  Node *nodes;
  int **rows;
  int count;
};

__global__ void link(Lists lists, int *cells) {
  const int t = threadIdx.x;
  lists.nodes[t] = {t + 1 < lists.count ? &lists.nodes[t + 1] : nullptr, static_cast<char>(t), 0.5};
  lists.rows[t] = cells + 2 * (lists.count - 1 - t);
}

__global__ void walk(const Lists lists) {
  for (const Node *node = lists.nodes + threadIdx.x; node; node = node->next) {
    lists.rows[threadIdx.x][0] += node->weight;
    lists.rows[threadIdx.x][1] += node->value * 2;
  }
}

struct Table {
  int entries[100];
};

__global__ void large_arguments(Table first, Table second, bool flag, char letter, double scale, int *out) {
  second.entries[threadIdx.x] += letter;
  out[threadIdx.x] = (first.entries[99 - threadIdx.x] + second.entries[threadIdx.x] + second.entries[99]) * scale + flag;
}

__global__ void vectors(const uchar3 *pixels, const int *words, double2 *out) {
  static_assert(sizeof(uchar3) == 3 && alignof(float4) == 16 && alignof(short2) == 4 && alignof(float3) == 4, "");
  const uchar3 pixel = pixels[threadIdx.x];
  const int4 four = __ldg(reinterpret_cast<const int4 *>(words) + threadIdx.x);
  __stcs(&out[threadIdx.x], make_double2(pixel.x + pixel.z, four.w - (&four.x)[threadIdx.x % 3] + __ldcv(words)));
}

__global__ void many_blocks(unsigned char *out) { out[blockIdx.x] = blockIdx.x % 251 + gridDim.x / 65536; }

__global__ void ptx(const unsigned *in, unsigned *out) {
  const int t = threadIdx.x;
  unsigned lane, below, word, field, low, high, mixed;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("ld.global.nc.u32 %0, [%1];" : "=r"(word) : "l"(in + t));
  asm("bfe.u32 %0, %1, %2, 5;" : "=r"(field) : "r"(word), "r"(lane / 2));
  asm("bfi.b32 %0, %1, %0, 8, 6;" : "+r"(field) : "r"(lane));
  asm("ld.global.cg.v2.u32 {%0, %1}, [%2+8];" : "=r"(low), "=r"(high) : "l"(in));
  mixed = field + below + low * high;
  asm volatile("st.global.cs.u32 [%0], %1;" ::"l"(out + t), "r"(mixed) : "memory");
}

int main() {
  const Array<int> out(40), cells(20), scaled(50), words(80, scrambled);
  const Filter taps = {{0.5f, 1.5f, 2.5f}, 100};
  cudaMemcpyToSymbol(filter, &taps, sizeof taps);
  cudaMemcpyToSymbol(late, &out.data, sizeof out.data);
  write_variables<<<1, 40>>>();
  read_variables<<<1, 40>>>();
  out.expect("variables", [](int t) {
    const int primes[] = {2, 3, 5, 7};
    return 2 * (t % 3) + 1 + 100 + primes[t % 4] + 11 + (39 - t) * (39 - t) + 2 * (t & 1) + t / 20 + 1;
  });

  const Array<Node> nodes(10);
  const Array<int *> rows(10);
  const Lists lists = {nodes.data, rows.data, 10};
  link<<<1, 10>>>(lists, cells.data);
  walk<<<1, 10>>>(lists);
  cells.expect("lists", [](int k) { return k % 2 ? k / 2 + 1 : sumOver(9 - k / 2, 10, [](int t) { return t; }); });

  Table first, second;
  for (int k = 0; k < 100; ++k) first.entries[k] = k, second.entries[k] = 3 * k;
  large_arguments<<<1, 50>>>(first, second, true, -4, 2.0, scaled.data);
  scaled.expect("large_arguments", [](int t) { return (99 + 2 * t - 4 + 297) * 2 + 1; });

  const Array<uchar3> pixels(20, [](int t) { return make_uchar3(t, 0, 200 + t); });
  const Array<double2> pairs(20);
  vectors<<<1, 20>>>(pixels.data, words.data, pairs.data);
  pairs.check("vectors", [](int t, double2 got) {
    return got.x == 200 + 2 * t && got.y == scrambled(4 * t + 3) - scrambled(4 * t + t % 3) + scrambled(0);
  });

  const Array<unsigned char> bytes(70000);
  many_blocks<<<70000, 1>>>(bytes.data);
  bytes.expect("many_blocks", [](int i) { return i % 251 + 1; });

  const Array<unsigned> in(40, scrambled), mixed(40);
  ptx<<<1, 40>>>(in.data, mixed.data);
  mixed.expect("ptx", [](int t) {
    const unsigned lane = t % 32, word = scrambled(t);
    return (word >> lane / 2 & 31 | lane << 8) + (1u << lane) - 1 + scrambled(2) * scrambled(3);
  });
  return finish();
}
