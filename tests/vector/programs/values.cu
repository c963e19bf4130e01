// Types, branches and loops inside a thread.
#include "buffers.h"

#include <cassert>

#define THREAD(i, n)                                                                                                   \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                               \
    if (i >= (n)) return

__global__ void adam(float *p, float *m, float *v, const float *g, float rate, int step, int n) { // vector
    THREAD(i, n);
    m[i] = 0.9f * m[i] + 0.1f * g[i];
    v[i] = 0.99f * v[i] + 0.01f * g[i] * g[i];
    p[i] -= rate * m[i] / (1 - powf(0.9f, step)) / (sqrtf(v[i]) + 1e-3f);
}

__global__ void clampInPlace(float *x, int n) { // vector
    THREAD(i, n);
    if (x[i] < -1) x[i] = -1;
    else if (x[i] > 1) x[i] = 1;
}

__global__ void storeIfPositive(const float *x, float *y, int n) { // vector
    THREAD(i, n);
    if (x[i] > 0) y[i] = x[i];
}

__global__ void sparseKinds(const float *x, __half *halves, int *integers, int n) { // vector
    THREAD(i, n);
    if (x[i] > 0) halves[i] = -x[i];
    if (i >= 5 && x[i] < -3) integers[i - 5] = i * 40503;
}

__global__ void earlyStores(const float *x, float *y, int n) { // vector
    THREAD(i, n);
    if (x[i] > 4) {
        y[i] = 1;
        return;
    }
    y[i] = 1 / (1 + __expf(-x[i]));
}

__global__ void grey(const uchar3 *pixels, unsigned char *out, int n) { // vector
    THREAD(i, n);
    const uchar3 p = pixels[i];
    out[i] = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
}

__global__ void pairs(const __half2 *a, const __half2 *b, __half2 *c, int n) { // vector
    THREAD(i, n);
    c[i] = __hadd2(__hmul2(a[i], b[i]), a[i]);
}

__global__ void brainFloats(const __nv_bfloat16 *a, __nv_bfloat16 *b, int n) { // vector
    THREAD(i, n);
    const float x = __bfloat162float(a[i]);
    b[i] = __float2bfloat16(x / (1 + expf(-x)));
}

struct Particle {
    float x, y, vx, vy;
    int age;
};

__global__ void someFields(Particle *particles, float dt, int n) { // vector
    THREAD(i, n);
    Particle &p = particles[i];
    p.x += p.vx * dt;
    p.y += p.vy * dt;
}

__global__ void maskedFill(const bool *keep, float *x, bool *wasLarge, int n) { // vector
    THREAD(i, n);
    wasLarge[i] = x[i] > 2;
    x[i] = keep[i] ? x[i] : 0;
}

__global__ void hash(unsigned *out, unsigned seed, int n) { // vector
    THREAD(i, n);
    unsigned h = i * 2654435761u + seed;
    h ^= h >> 15;
    h *= 0x85ebca6bu;
    out[i] = (h ^ h >> 13) % 1000;
}

__global__ void escapeTime(const float *c, int *out, int n) { // vector
    THREAD(i, n);
    float z = 0;
    int steps = 0;
    for (; steps < 20; ++steps) {
        if (z * z > 4) break;
        z = z * z + c[i] / 4;
    }
    out[i] = steps;
}

__global__ void horner(const float *x, const float *coefficients, float *y, int degree, int n) { // vector
    THREAD(i, n);
    float sum = 0;
    for (int k = degree; k >= 0; --k) sum = sum * (x[i] / 8) + coefficients[k];
    y[i] = sum;
}

__global__ void cases(const int *kind, float *x, int n) { // vector
    THREAD(i, n);
    switch (kind[i]) {
    case 0: x[i] += 1; break;
    case 1: x[i] *= 2; break;
    default: x[i] = 0;
    }
}

__global__ void lookUp(const int *index, const float *table, float *out, int n) { // vector
    THREAD(i, n);
    out[i] = index[i] < 0 ? 0 : table[index[i]];
}

__global__ void lookUpWide(const int64_t *index, const float *table, float *out, int n) { // scalar
    THREAD(i, n);
    out[i] = table[index[i]];
}

__global__ void wideIntegers(const int64_t *ids, const double *from, int64_t *kept, double *to, float *weight, int n) { // vector
    THREAD(i, n);
    weight[i] = ids[i] == -1 ? 0 : ids[i] < 3 ? 1 : (int)ids[i];
    kept[i] = ids[i] >= 0 ? ids[i] : -i;
    to[i] = from[i];
}

__global__ void rareScatter(const float *x, float *found, int n) { // mixed
    THREAD(i, n);
    const float score = tanhf(x[i]) * sinf(x[i]) + powf(1.5f, x[i]);
    if (score > 23) found[(i * 7) % n] = score;
}

__global__ void total(const int *x, int *sum, int *largest, int n) { // vector
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) mine += x[i];
    atomicAdd(sum, mine);
    atomicMax(largest, mine);
}

__global__ void median(const float *x, float *y, int taps, int n) { // vector
    THREAD(i, n);
    assert(taps <= 7 && x[i] < 100);
    float window[7];
    for (int k = 0; k < taps; ++k) window[k] = x[i + k];
    for (int a = 0; a < taps; ++a) {
        for (int b = a + 1; b < taps; ++b) {
            if (window[b] >= window[a]) continue;
            const float smaller = window[b];
            window[b] = window[a];
            window[a] = smaller;
        }
    }
    y[i] = window[taps / 2] + window[i % taps];
}

__global__ void inDouble(double *x, int n) { // scalar
    THREAD(i, n);
    x[i] = x[i] * 1.1;
}

int main() {
    for (const int n : {3, 100003}) {
        const unsigned blocks = blocksFor(n);
        const Buffer<float> x(n + 8);
        adam<<<blocks, 256>>>(Buffer<float>(n), Buffer<float>(n), Buffer<float>(n, 1), x, 0.01f, 3, n);
        clampInPlace<<<blocks, 256>>>(Buffer<float>(n), n);
        storeIfPositive<<<blocks, 256>>>(x, Buffer<float>(n), n);
        sparseKinds<<<blocks, 256>>>(x, Buffer<__half>(n), Integers<int>(n, -9, 20), n);
        earlyStores<<<blocks, 256>>>(x, Buffer<float>(n), n);
        grey<<<blocks, 256>>>(Integers<uint8_t>(3 * n, 0, 256).as<uchar3>(), Integers<uint8_t>(n, 0, 9), n);
        pairs<<<blocks, 256>>>(Buffer<__half>(2 * n).as<__half2>(), Buffer<__half>(2 * n).as<__half2>(), Buffer<__half>(2 * n).as<__half2>(), n);
        brainFloats<<<blocks, 256>>>(Buffer<__nv_bfloat16>(n), Buffer<__nv_bfloat16>(n), n);
        someFields<<<blocks, 256>>>(Buffer<float>(5 * n).as<Particle>(), 0.5f, n);
        maskedFill<<<blocks, 256>>>(Integers<uint8_t>(n, 0, 2).as<bool>(), Buffer<float>(n), Integers<uint8_t>(n, 0, 2).as<bool>(), n);
        hash<<<blocks, 256>>>(Integers<unsigned>(n, 0, 9), 77, n);
        escapeTime<<<blocks, 256>>>(x, Integers<int>(n, 0, 9), n);
        horner<<<blocks, 256>>>(x, x, Buffer<float>(n), 6, n);
        cases<<<blocks, 256>>>(Integers<int>(n, 0, 3), Buffer<float>(n), n);
        lookUp<<<blocks, 256>>>(Integers<int>(n, -2, 11), x, Buffer<float>(n), n);
        lookUpWide<<<blocks, 256>>>(Integers<int64_t>(n, 0, 9), x, Buffer<float>(n), n);
        wideIntegers<<<blocks, 256>>>(Integers<int64_t>(n, -2, 9), Buffer<double>(n), Integers<int64_t>(n, 0, 9), Buffer<double>(n), Buffer<float>(n), n);
        rareScatter<<<blocks, 256>>>(x, Buffer<float>(n), n);
        total<<<40, 256>>>(Integers<int>(n, -50, 120), Integers<int>(1, 0, 9), Integers<int>(1, 0, 9), n);
        median<<<blocks, 256>>>(x, Buffer<float>(n), 5, n);
        inDouble<<<blocks, 256>>>(Buffer<double>(n), n);
    }
}
