// Template kernels in each form of declaration, with functors, lambdas and CUDA's own types as arguments.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

#include <cuda_fp16.h>
#include <type_traits>

template <class T> __global__ void set(T *v, T value);
template <class T> __global__ void set(T *v, T value) { v[threadIdx.x] = value; }
template <> __global__ void set<char>(char *v, char value) { v[threadIdx.x] = value + 1; }
template __global__ void set<short>(short *, short);
template <class T, class = std::enable_if_t<sizeof(T) == 4>> __global__ void twice(T *v) { v[threadIdx.x] *= 2; }
template <class T> __global__ void unused(T *v) { *v = 0; }
template <class F> __global__ void apply(int *v, F f) { v[threadIdx.x] = f(v[threadIdx.x]); }
extern "C" __global__ void plain(int *v) { v[threadIdx.x] += 1; }
extern "C" {
__global__ void braced(int *v) { v[threadIdx.x] += 2; }
}

struct Offset {
    int by;
    __host__ __device__ explicit Offset(int n) : by(n) {}
    __device__ int operator()(int x) const { return x + by + threadIdx.x; }
};

template <class T> void scale(int *v, T factor) {
    apply<<<1, 4>>>(v, [=] __device__(int x) { return x * factor + blockIdx.x; });
}

int main() {
    int *v;
    cudaMallocManaged(&v, 64);
    set<<<1, 4>>>(reinterpret_cast<half *>(v), __float2half(1.5f));
    cudaDeviceSynchronize();
    REQUIRE(__half2float(reinterpret_cast<half *>(v)[3]) == 1.5f);
    set<<<1, 4>>>(reinterpret_cast<float4 *>(v), make_float4(1, 2, 3, 4));
    set<<<1, 4>>>(reinterpret_cast<char *>(v), 'a');
    cudaDeviceSynchronize();
    REQUIRE(v[0] == 0x62626262 && reinterpret_cast<float4 *>(v)[3].z == 3);

    set<<<1, 4>>>(v, 1);
    twice<<<1, 4>>>(v);
    plain<<<1, 4>>>(v);
    braced<<<1, 4>>>(v);
    apply<<<1, 4>>>(v, Offset(10));
    const char small = 2;
    long large = 100;
    char step = 1;
    apply<<<1, 4>>>(v, [=] __device__(int x) { return x + step + large + small; });
    auto shared = [step] __host__ __device__(int x) { return x - step; };
    apply<<<1, 4>>>(v, shared);
    scale(v, 2);
    cudaDeviceSynchronize();
    REQUIRE(v[3] == 240 && shared(1) == 0);
    printf("PASS\n");
}
