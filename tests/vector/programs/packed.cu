// Wide loads and stores of narrow elements.
#include "buffers.h"

#define THREAD(i, n)                                                                                                   \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                               \
    if (i >= (n)) return

template <class T, int kCount> struct alignas(sizeof(T) * kCount) Pack {
    T element[kCount];
};

__global__ void packs(const __half *a, const __half *b, __half *c, int n) { // vector
    THREAD(i, n / 8);
    using Eight = Pack<__half, 8>;
    const Eight x = reinterpret_cast<const Eight *>(a)[i], y = reinterpret_cast<const Eight *>(b)[i];
    Eight sum;
    for (int k = 0; k < 8; ++k) sum.element[k] = x.element[k] + y.element[k];
    reinterpret_cast<Eight *>(c)[i] = sum;
}

__global__ void punnedFloats(const __half *a, const __half *b, __half *c, int n) { // vector
    THREAD(i, n / 8);
    float4 x = reinterpret_cast<const float4 *>(a)[i], y = reinterpret_cast<const float4 *>(b)[i];
    __half2 *pairs = reinterpret_cast<__half2 *>(&x);
    for (int k = 0; k < 4; ++k) pairs[k] = __hadd2(pairs[k], reinterpret_cast<__half2 *>(&y)[k]);
    reinterpret_cast<float4 *>(c)[i] = x;
}

__global__ void punnedArray(const __half *a, float *c, int n) { // vector
    THREAD(i, n / 8);
    __half parts[8];
    *reinterpret_cast<int4 *>(parts) = *reinterpret_cast<const int4 *>(a + i * 8);
    for (int k = 0; k < 8; ++k) c[i * 8 + k] = __half2float(parts[k]) * 3;
}

__global__ void differentFields(const float4 *a, float4 *c, int n) { // vector
    THREAD(i, n / 4);
    const float4 v = a[i];
    c[i] = make_float4(v.y, v.x, v.w + 1, v.z);
}

__global__ void halvedIndex(__half *x, const __half *bias, int width) { // vector
    for (int column = threadIdx.x * 2; column < width; column += blockDim.x * 2) {
        __half2 &pair = reinterpret_cast<__half2 *>(x)[(blockIdx.x * width + column) >> 1];
        pair = __hadd2(pair, reinterpret_cast<const __half2 *>(bias)[column / 2]);
    }
}

__global__ void stridedQuads(const float *x, float *y, int n) { // vector
    for (int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4; i < n; i += blockDim.x * gridDim.x * 4) {
        const float4 v = *reinterpret_cast<const float4 *>(x + i);
        *reinterpret_cast<float4 *>(y + i) = make_float4(v.x + 1, v.y + 1, v.z + 1, v.w + 1);
    }
}

__global__ void withRemainder(const float *x, float *y, int n) { // vector
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        const float4 v = reinterpret_cast<const float4 *>(x)[i];
        reinterpret_cast<float4 *>(y)[i] = make_float4(tanhf(v.x), tanhf(v.y), tanhf(v.z), tanhf(v.w));
    }
    for (int j = n / 4 * 4 + i; j < n; j += blockDim.x * gridDim.x) y[j] = tanhf(x[j]);
}

__global__ void counterOutlivesLoop(const float2 *__restrict__ x, float2 *y, int n) { // mixed
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i < n / 2; i += blockDim.x * gridDim.x) y[i] = make_float2(x[i].x * 2, x[i].y * 2);
    if (n % 2 == 1 && i == n / 2) y[i].x = x[i].x * 2;
}

__global__ void oldMultiply(const float *x, float *y, int n) { // vector
    const int i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
    if (i < n) y[i] = x[i] + 1;
}

__global__ void keepsNanBits(const uint16_t *in, uint16_t *asInteger, __nv_bfloat16 *copied, int *isPositive, int n) { // vector
    THREAD(i, n);
    const uint16_t bits = in[i];
    asInteger[i] = bits;
    copied[i] = reinterpret_cast<const __nv_bfloat16 *>(in)[i];
    isPositive[i] = __bfloat162float(__ushort_as_bfloat16(bits)) > 0;
}

__global__ void bitsOf(const uint16_t *in, int *out, int n) { // vector
    THREAD(i, n);
    out[i] = in[i];
}

int main() {
    const Integers<uint16_t> copied(999, 0, 9);
    keepsNanBits<<<4, 256>>>(Integers<uint16_t>(999, 0x7f00, 512), Integers<uint16_t>(999, 0, 9), copied.as<__nv_bfloat16>(), Integers<int>(999, 0, 9), 999);
    bitsOf<<<4, 256>>>(copied, Integers<int>(999, 0, 9), 999);
    for (const int n : {9, 400003}) {
        const Buffer<__half> a(n), b(n);
        const Buffer<float> x(n + 1);
        packs<<<blocksFor(n / 8), 256>>>(a, b, Buffer<__half>(n), n);
        punnedFloats<<<blocksFor(n / 8), 256>>>(a, b, Buffer<__half>(n), n);
        punnedArray<<<blocksFor(n / 8), 256>>>(a, Buffer<float>(n), n);
        differentFields<<<blocksFor(n / 4), 256>>>(x.as<float4>(), Buffer<float>(n).as<float4>(), n);
        halvedIndex<<<n < 1000 ? 1 : n / 1000, 256>>>(Buffer<__half>(n), a, n < 1000 ? 8 : 1000);
        stridedQuads<<<9, 64>>>(x, Buffer<float>(n + 3), n - 3);
        withRemainder<<<blocksFor(n / 4), 256>>>(x, Buffer<float>(n), n);
        counterOutlivesLoop<<<200, 256>>>(x.as<float2>(), Buffer<float>(n + 1).as<float2>(), n);
        oldMultiply<<<blocksFor(n), 256>>>(x, Buffer<float>(n), n);
    }
}
