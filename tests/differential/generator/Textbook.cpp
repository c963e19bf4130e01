#include "tests/differential/generator/Textbook.h"

namespace cu2asc::differential {
namespace {

const Textbook kKernels[] = {
    {R"(__shared__ E s[THREADS];
const int t = threadIdx.x, j = blockIdx.x * blockDim.x + t;
s[t] = j < n ? TERM : NEUTRAL;
__syncthreads();
for (int step = blockDim.x / 2; step > 0; step >>= 1) {
if (t < step) s[t] = JOIN(s[t], s[t + step]);
__syncthreads();
}
const E r = s[0];
if (t == 0) out[blockIdx.x] = RESULT;
)",
     "(n + THREADS - 1) / THREADS, THREADS"},
    {R"(extern __shared__ __align__(8) unsigned char bytes[];
E *s = (E *)bytes;
const unsigned t = threadIdx.x;
E sum = 0;
for (int j = blockIdx.x * blockDim.x + t; j < n; j += blockDim.x * gridDim.x) sum += TERM;
s[t] = sum;
__syncthreads();
for (unsigned step = 1; step < blockDim.x; step *= 2) {
if (t % (2 * step) == 0) s[t] += s[t + step];
__syncthreads();
}
if (t == 0) atomicAdd(out, s[0]);
)",
     "1 + n % 5, THREADS, THREADS * sizeof(E)", true},
    {R"(E sum = 0;
for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += blockDim.x * gridDim.x) sum += TERM;
for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffffu, sum, step);
if (threadIdx.x % 32 == 0) atomicAdd(out + blockIdx.x % 2, sum);
)",
     "3, THREADS", true},
    {R"(__shared__ E s[THREADS];
const int t = threadIdx.x, first = blockIdx.x * w;
E part = NEUTRAL;
for (int j = first + t; j < first + w; j += THREADS) part = JOIN(part, TERM);
s[t] = part;
__syncthreads();
for (int step = THREADS / 2; step > 0; step /= 2) {
if (t < step) s[t] = JOIN(s[t], s[t + step]);
__syncthreads();
}
for (int x = t; x < w; x += THREADS) {
const E r = a[first + x] - s[0];
out[first + x] = RESULT;
}
)",
     "h, THREADS"},
    {R"(__shared__ E warps[32];
const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
E r = NEUTRAL;
for (int x = threadIdx.x; x < w; x += blockDim.x) {
const int j = blockIdx.x * w + x;
r = JOIN(r, TERM);
}
for (int step = 16; step > 0; step >>= 1) r = JOIN(r, __shfl_xor_sync(0xffffffffu, r, step));
if (lane == 0) warps[warp] = r;
__syncthreads();
if (warp == 0) {
r = lane < blockDim.x / 32 ? warps[lane] : NEUTRAL;
for (int step = 16; step > 0; step >>= 1) r = JOIN(r, __shfl_down_sync(0xffffffffu, r, step));
if (lane == 0) out[blockIdx.x] = RESULT;
}
)",
     "h, THREADS"},
    {R"(const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x & 31;
if (row >= h) return;
E r = NEUTRAL;
for (int x = lane; x < w; x += 32) {
const int j = row * w + x;
r = JOIN(r, TERM);
}
for (int step = 1; step < 32; step *= 2) r = JOIN(r, __shfl_xor_sync(0xffffffffu, r, step));
if (lane == 0) out[row] = RESULT;
)",
     "h * 32 / THREADS + 1, THREADS"},
    {R"(const int row = blockIdx.x * blockDim.x + threadIdx.x;
if (row >= h) return;
E r = NEUTRAL;
for (int x = 0; x < w; ++x) {
const int j = row * w + x;
r = JOIN(r, TERM);
}
out[row] = RESULT;
)",
     "h / THREADS + 1, THREADS"},
    {R"(const int x = blockIdx.x * blockDim.x + threadIdx.x;
if (x >= w) return;
E r = NEUTRAL;
for (int j = x; j < n; j += w) r = JOIN(r, TERM);
out[x] = RESULT;
)",
     "w / THREADS + 1, THREADS"},
    {R"(__shared__ E s[THREADS + 2 * RADIUS];
const int t = threadIdx.x, j = blockIdx.x * THREADS + t;
s[t + RADIUS] = j < n ? TERM : 0;
if (t < RADIUS) {
s[t] = j >= RADIUS ? a[j - RADIUS] : 0;
s[t + THREADS + RADIUS] = j + THREADS < n ? a[j + THREADS] : 0;
}
__syncthreads();
E r = 0;
for (int k = -RADIUS; k <= RADIUS; ++k) r += s[t + RADIUS + k] * b[k + RADIUS];
if (j < n) out[j] = RESULT;
)",
     "(n + THREADS - 1) / THREADS, THREADS"},
    {R"(const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
if (x >= w || y >= h) return;
E r = NEUTRAL;
for (int dy = -1; dy <= 1; ++dy) {
for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
if (x + dx < 0 || x + dx >= w) continue;
const int j = min(max(y + dy, 0), h - 1) * w + x + dx;
r = JOIN(r, TERM);
}
}
out[y * w + x] = RESULT;
)",
     "dim3(w / TILE + 1, h / TILE + 1), dim3(TILE, TILE)"},
    {R"(__shared__ E s[TILE + 2][TILE + 2];
const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx - 1, y = blockIdx.y * TILE + ty - 1;
const int j = y * w + x;
const bool inside = x >= 0 && x < w && y >= 0 && y < h;
s[ty][tx] = inside ? TERM : 0;
__syncthreads();
if (inside && tx > 0 && tx <= TILE && ty > 0 && ty <= TILE) {
const E r = s[ty - 1][tx] + s[ty + 1][tx] + s[ty][tx - 1] + s[ty][tx + 1] - 4 * s[ty][tx];
out[j] = RESULT;
}
)",
     "dim3(w / TILE + 1, h / TILE + 1), dim3(TILE + 2, TILE + 2)"},
    {R"(__shared__ E s[TILE][TILE + 1];
int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
for (int k = 0; k < TILE; k += 2) {
const int j = (y + k) * w + x;
if (x < w && y + k < h) s[threadIdx.y + k][threadIdx.x] = TERM;
}
__syncthreads();
x = blockIdx.y * TILE + threadIdx.x;
y = blockIdx.x * TILE + threadIdx.y;
for (int k = 0; k < TILE; k += 2) {
if (x >= h || y + k >= w) continue;
const E r = s[threadIdx.x][threadIdx.y + k];
out[(y + k) * h + x] = RESULT;
}
)",
     "dim3(w / TILE + 1, h / TILE + 1), dim3(TILE, 2)"},
    {R"(__shared__ E s[2][THREADS];
const int t = threadIdx.x, j = blockIdx.x * THREADS + t;
int from = 0;
s[0][t] = j < n ? TERM : NEUTRAL;
__syncthreads();
for (int step = 1; step < THREADS; step *= 2, from ^= 1) {
s[1 - from][t] = t >= step ? JOIN(s[from][t], s[from][t - step]) : s[from][t];
__syncthreads();
}
const E r = s[from][t];
if (j < n) out[j] = RESULT;
)",
     "n / THREADS + 1, THREADS"},
    {R"(__shared__ int bins[16];
if (threadIdx.x < 16) bins[threadIdx.x] = 0;
__syncthreads();
for (int j = blockIdx.x * THREADS + threadIdx.x; j < n; j += gridDim.x * THREADS) atomicAdd(&bins[(int)(TERM) & 15], 1);
__syncthreads();
if (threadIdx.x < 16) atomicAdd(out + threadIdx.x, (E)bins[threadIdx.x]);
)",
     "4, THREADS", true},
    {R"(const int depth = min(w, h), col = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
if (row < h && col < w) {
E r = 0;
for (int k = 0; k < depth; ++k) r += a[row * depth + k] * b[k * w + col];
out[row * w + col] = RESULT;
}
)",
     "dim3(w / TILE + 1, h / TILE + 1), dim3(TILE, TILE)"},
    {R"(__shared__ E left[TILE][TILE], right[TILE][TILE];
const int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
const int side = min(w, h);
E r = 0;
for (int start = 0; start < w; start += TILE) {
left[ty][tx] = row < h && start + tx < w ? a[row * w + start + tx] : 0;
right[ty][tx] = start + ty < w && col < side ? b[(start + ty) * side + col] : 0;
__syncthreads();
for (int k = 0; k < TILE; ++k) r += left[ty][k] * right[k][tx];
__syncthreads();
}
if (row < h && col < side) out[row * side + col] = RESULT;
)",
     "dim3(h / TILE + 1, h / TILE + 1), dim3(TILE, TILE)"},
};

} // namespace

std::span<const Textbook> textbookKernels() { return kKernels; }

} // namespace cu2asc::differential
