// Spellings from inference engines: packs behind tests of alignment, cache hints, 64-bit indices and double literals.
#include "buffers.h"

#include <cub/block/block_reduce.cuh>

template <class T, int kCount> struct alignas(sizeof(T) * kCount) Pack {
    T field[kCount];
};

__device__ bool isAligned(const void *p) { return reinterpret_cast<uintptr_t>(p) % 16 == 0; }
__device__ float softsign(float x) { return x / (1 + fabsf(x)); }

template <class T, float (*kGate)(float)> __global__ void gated(T *__restrict__ out, const T *__restrict__ in, int width) { // vector
    constexpr int kFields = 16 / sizeof(T);
    const T *gates = in + blockIdx.x * int64_t{2} * width, *values = gates + width;
    T *row = out + blockIdx.x * int64_t{1} * width;
    if (isAligned(gates) && isAligned(values) && isAligned(row) && width >= kFields) {
        const int packs = width / kFields;
        for (int i = threadIdx.x; i < packs; i += blockDim.x) {
            const int4 a = __ldg(reinterpret_cast<const int4 *>(gates) + i), b = __ldcs(reinterpret_cast<const int4 *>(values) + i);
            int4 result;
            for (int k = 0; k < kFields; ++k)
                reinterpret_cast<T *>(&result)[k] = kGate(reinterpret_cast<const T *>(&a)[k]) * float(reinterpret_cast<const T *>(&b)[k]);
            __stcs(reinterpret_cast<int4 *>(row) + i, result);
        }
        for (int i = packs * kFields + threadIdx.x; i < width; i += blockDim.x) row[i] = kGate(gates[i]) * float(values[i]);
    } else {
        for (int64_t i = threadIdx.x; i < width; i += blockDim.x) row[i] = kGate(gates[i]) * float(values[i]);
    }
}

// Each thread's own sum is stored, so a term that went to the wrong thread would show.
template <class T, int kFields> __global__ void normalized(T *out, const T *in, float *owns, int width) { // vector
    using Fields = Pack<T, kFields>;
    const Fields *row = reinterpret_cast<const Fields *>(in + blockIdx.x * width);
    float squares = 0;
    for (int i = threadIdx.x; i < width / kFields; i += blockDim.x) {
        const Fields x = row[i];
        for (int k = 0; k < kFields; ++k) squares += float(x.field[k]) * float(x.field[k]);
    }
    owns[blockIdx.x * blockDim.x + threadIdx.x] = squares;
    __shared__ float scale;
    squares = cub::BlockReduce<float, 1024>().Sum(squares, blockDim.x);
    if (threadIdx.x == 0) scale = width / squares;
    __syncthreads();
    for (int i = threadIdx.x * kFields; i < width; i += blockDim.x * kFields) {
        Fields x = *reinterpret_cast<const Fields *>(in + blockIdx.x * width + i);
        for (int k = 0; k < kFields; ++k) x.field[k] = float(x.field[k]) * scale;
        *reinterpret_cast<Fields *>(out + blockIdx.x * width + i) = x;
    }
}

// One thread loads its whole pack first, so this is defined even where `out` is `in` moved by an element.
__global__ void shifted(float *out, const float *in, int packs) { // scalar
    for (int i = threadIdx.x; i < packs; i += blockDim.x) {
        const float a = in[2 * i], b = in[2 * i + 1];
        out[2 * i] = a + 1;
        out[2 * i + 1] = b + 1;
    }
}

__device__ float warpSum(float x) {
    for (int distance = 16; distance > 0; distance /= 2) x += __shfl_xor_sync(~0u, x, distance);
    return x;
}

// The warps' results go to shared memory as structs, and from every lane at once.
__global__ void moments(const float *in, float *out) { // vector
    __shared__ float2 pairs[32];
    __shared__ float cubes[32];
    const int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const float x = in[i];
    const float2 pair = make_float2(warpSum(x), warpSum(x * x));
    if (lane == 0) pairs[warp] = pair;
    cubes[warp] = warpSum(x * x * x);
    __syncthreads();
    const int from = lane % (blockDim.x / 32);
    out[i] = pairs[from].x + pairs[from].y * 2 + cubes[from];
}

// Short rows, and a plane that each thread finds before it gathers from it.
__global__ void sample(const float *planes, const int *places, float *out, int width, int height, int n) { // vector
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        const float *plane = planes + i / width / height * 100;
        out[i] = plane[places[i % width]];
    }
}

// How a division by an argument is spelled for speed.
__global__ void highHalves(unsigned *out, unsigned factor) { // vector
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __umulhi(~(i * 2654435761u), factor) + __umulhi(i * 40503u, i * 2246822519u);
}

__global__ void points(const float *xyz, float *out, int64_t n) { // vector
    const int64_t i = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
    if (i >= n) return;
    const float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
    const float clamped = fmax(-1.0, fmin(y, 2.5)), rest = 1.0 - floor(z * 1.f);
    // The tenths are among the data, as floats on either side of these doubles.
    out[i] = clamped + rest + (x <= 0.1 ? 8 : 0) + (x >= 0.7 ? 16 : 0) + (-0.1 < x ? 32 : 0) + (0.3 > x ? 64 : 0);
}

template <class T, int kFields> void normalize(int threads, int width) {
    normalized<T, kFields><<<3, threads>>>(Buffer<T>(3 * width), Buffer<T>(3 * width), Buffer<float>(3 * threads), width);
}

// PyTorch's loop counts in 64 bits, and keeps a copy of the counter for its body.
template <class Index> __global__ void trailing(const float *in, float *out, Index n) { // vector
    int64_t wide = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    for (Index i = wide; wide < n; wide += blockDim.x * gridDim.x, i = wide) out[i] = in[i] + 1;
}

int main() {
    trailing<int><<<3, 256>>>(Buffer<float>(5001), Buffer<float>(5001), 5001);
    trailing<int64_t><<<3, 256>>>(Buffer<float>(5001), Buffer<float>(5001), 5001);
    for (const int width : {3, 1001, 4096}) {
        gated<__half, softsign><<<5, 256>>>(Buffer<__half>(5 * width), Buffer<__half>(10 * width), width);
        gated<float, softsign><<<5, 256>>>(Buffer<float>(5 * width), Buffer<float>(10 * width), width);
    }
    for (const int threads : {96, 192, 1024}) {
        for (const int width : {8, 20008}) {
            normalize<__half, 8>(threads, width);
            normalize<float, 4>(threads, width);
        }
    }
    for (const int threads : {32, 224, 1024}) moments<<<2, threads>>>(Buffer<float>(2 * threads), Buffer<float>(2 * threads));
    sample<<<8, 256>>>(Buffer<float>(5000), Integers<int>(7, 0, 100), Buffer<float>(2450), 7, 7, 2450);
    for (const unsigned factor : {3u, 0xaaaaaaabu, ~0u}) highHalves<<<4, 256>>>(Integers<unsigned>(1024, 0, 9), factor);
    const Buffer<float> line(2000);
    shifted<<<1, 64>>>(Buffer<float>(2000), line, 1000);
    shifted<<<1, 1>>>(line + 1, line, 1);

    std::vector<float> xyz;
    for (int i = 0; i < 3000; ++i) xyz.push_back((i % 61 - 30) / 10.f);
    const Buffer<float> cloud(3000);
    cudaMemcpy(cloud, xyz.data(), 3000 * sizeof(float), cudaMemcpyHostToDevice);
    points<<<4, 256>>>(cloud, Buffer<float>(1000), 1000);
}
