// Macros that write kernels, device functions and launches, or that share a name with generated code.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

#define pipe 3
#define memory(x) (x)
#define launch 1
#define Load 2
#define KERNEL __global__ void
#define DEVICE __device__ __forceinline__
#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define SUFFIX _wide
#define CONFIG(n) <<<1, n>>>
#define RUN(kernel, ...) kernel<<<1, 4>>>(__VA_ARGS__)
#define HEAD(name) __global__ void name(int *v)

#define ELEMENTWISE(name, op)                                      \
    __device__ int name##One(int a) { return a op pipe; }          \
    __global__ void name(int *v) { v[threadIdx.x] = name##One(v[threadIdx.x]); } \
    void name##All(int *v) { name<<<1, 4>>>(v); }
#define BOTH ELEMENTWISE(add, +) ELEMENTWISE(multiply, *)
#define NAMED(stem, suffix) __global__ void JOIN(stem, suffix)(int *v) { v[threadIdx.x] += Load; }

BOTH
NAMED(bump,
      SUFFIX)

DEVICE int one() { return launch; }
KERNEL nothing(void) {}
HEAD(increment) {
#define INNER 5
    v[threadIdx.x] += memory(one());
}

int main() {
    int *v;
    cudaMallocManaged(&v, 16);
    for (int i = 0; i < 4; i++) v[i] = i;
    addAll(v);
    multiplyAll(v);
    bump_wide CONFIG(4) (v);
    RUN(nothing);
    RUN(increment, v);
    increment << < 1, 2 >> >
        (v);
    cudaDeviceSynchronize();
    REQUIRE(v[0] == 13 && v[3] == 21 && INNER == 5);
    printf("PASS\n");
}
