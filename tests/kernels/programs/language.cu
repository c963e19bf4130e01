// C++ as people write it. Each case gives the same results on the host and on the device.
#include "cases.cuh"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>
#include <utility>

template <class T> struct Complex {
  T re = 0, im = 0;
  BOTH Complex() {}
  BOTH Complex(T real, T imaginary = 1) : re(real), im(imaginary) {}
  BOTH Complex operator*(const Complex &other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  BOTH Complex &operator+=(const Complex &other) { return re += other.re, im += other.im, *this; }
  BOTH T &operator[](int k) { return k ? im : re; }
  BOTH explicit operator bool() const { return re > im; }
  friend BOTH Complex operator-(Complex value) { return Complex(-value.re, -value.im); }
};

struct Operators {
  static BOTH long long of(int x) {
    Complex<int> z[3] = {x, {2, x}};
    (z[2] += z[0] * z[1]) += -z[x & 1];
    z[2][x > 0]++;
    return z[2] ? z[2].re : z[2].im;
  }
};

struct Named {
  short tag = 5;
};
template <class Derived> struct Scaled {
  int factor;
  BOTH Scaled(int by) : factor(by) {}
  BOTH int twice() const { return static_cast<const Derived *>(this)->once() * factor; }
};
struct Shape : Named, Scaled<Shape> {
  using Scaled::Scaled;
  static constexpr int kSides[] = {3, 4, 6};
  BOTH int once() const { return tag + kSides[abs(factor) % 3]; }
};

struct Inheritance {
  static BOTH long long of(int x) {
    const Shape shape(x);
    const Scaled<Shape> *base = x % 5 ? &shape : nullptr;
    return base ? base->twice() : shape.tag;
  }
};

struct Logged {
  long long *log;
  int digit;
  BOTH Logged(long long *to, int value) : log(to), digit(value) {}
  BOTH ~Logged() { *log = *log * 7 + digit; }
};
struct LoggedPair {
  Logged first, second;
};

struct Destructors {
  static BOTH int leave(long long &log, int x) {
    Logged outer(&log, 1);
    for (int k = 0; k < 3; ++k) {
      const LoggedPair pair{{&log, 2}, {&log, 3}};
      if ((x & 3) == k) continue;
      Logged several[2] = {{&log, 4}, {&log, 5}};
      if (x % 5 == k) break;
      if (x % 7 == k) return log % 100;
    }
    return Logged(&log, 6).digit + log % 10;
  }
  static BOTH long long of(int x) {
    long long log = 0;
    const int result = leave(log, x);
    return log + result;
  }
};

template <class F, class... Rest> BOTH auto compose(F first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return [=](int x) { return first(compose(rest...)(x)); };
}

struct Lambdas {
  int offset = 9;
  BOTH int shifted(int x) const {
    return [this, x] { return x + offset; }();
  }
  static BOTH long long of(int x) {
    int table[3] = {x, 2, 3}, calls = 0;
    auto counter = [table, &calls, total = 1](auto step) mutable { return ++calls, total += table[step]; };
    table[0] = 0;
    counter(0u);
    const int total = counter('\2');
    return compose([](int v) { return v * 3; }, [&](int v) { return v + calls; })(total) + Lambdas().shifted(x);
  }
};

BOTH int negated(int x) { return -x; }
BOTH int squared(int x) { return x * x; }

struct FunctionPointers {
  static BOTH int twice(int (*function)(int), int x) { return function(function(x)); }
  static BOTH long long of(int x) {
    int (*const table[])(int) = {negated, squared, [](int v) { return v + 1; }};
    return twice(table[abs(x) % 3], x);
  }
};

struct MemberPointers {
  int low, high;
  static BOTH long long of(int x) {
    MemberPointers range{x, 2 * x + 1};
    int MemberPointers::*end = x & 1 ? &MemberPointers::low : &MemberPointers::high;
    range.*end += 100;
    return (&range)->*end * 1000 + range.low;
  }
};

struct Layouts {
  struct Fields {
    int sign : 3;
    unsigned char small : 5;
    unsigned long long wide : 40;
    bool flag : 1;
  };
  union Word {
    float real;
    unsigned bits;
    struct {
      unsigned char bytes[4];
    };
  };
  static BOTH long long of(int x) {
    Fields fields{x, static_cast<unsigned char>(x), 0xfffffffff0ull, x > 3};
    fields.wide += x;
    fields.sign--;
    Word word{x * 0.75f};
    word.bytes[x & 3] ^= fields.small;
    return fields.sign + fields.wide + fields.flag + word.bits;
  }
};

struct Packed {
  struct __attribute__((packed)) Entry {
    char tag;
    int value;
    short pair[2];
    double weight;
  };
  static BOTH long long of(int x) {
    Entry entries[3] = {};
    entries[x & 1] = {'a', x * 1000, {3, 4}, x * 0.5};
    entries[2] = entries[x > 0];
    entries[2].value += entries[1].pair[x >> 1 & 1];
    return entries[2].value + entries[2].tag + static_cast<long long>(entries[0].weight * 2);
  }
};

struct Jumps {
  enum class Kind : char { None, One, Many = 7 };
  static BOTH long long of(int x) {
    int total = 0, k = 0;
  again:
    switch (static_cast<Kind>((x + k) & 7)) {
    case Kind::One: total += 1; [[fallthrough]];
    default:
      if (k == 2) goto done;
      total += 10;
      break;
    case Kind::Many:
      for (int j = 0;; ++j)
        if (j + k > 3) goto next;
    case Kind::None: total += 100;
    }
    total *= 2;
  next:
    if (++k < 4) goto again;
  done:
    return total;
  }
};

struct Order {
  static BOTH int bump(int &value) { return value += 3; }
  static BOTH long long of(int x) {
    int a = x, b = 1, cells[4] = {}, *cursor = cells;
    (x & 1 ? a : b) += 5;
    *cursor++ = a;
    *++cursor = b--;
    cells[bump(b) & 1] += x > 0 && bump(a) > 9 ? 7 : -7;
    const int braced[] = {bump(a), bump(a), a};
    return cells[0] + 3 * cells[1] + 5 * cursor[0] + (cursor - cells) + braced[0] * braced[2] + (x ?: b);
  }
};

struct Library {
  static BOTH long long of(int x) {
    std::array<int, 4> values{x, 4, -x, 9};
    int total = 0;
    for (const int value : values) total += std::max(value, 3) + std::clamp(value, -5, 5);
    const auto [low, high] = std::make_pair(std::min({x, 2, 7}), std::numeric_limits<short>::max());
    const std::tuple<char, long long> both(1, x);
    return total + low + high + std::get<1>(both) + (x < std::numeric_limits<float>::infinity());
  }
};

struct Bytes {
  static BOTH int length(const char *text) {
    int count = 0;
    while (*text++) ++count;
    return count;
  }
  static BOTH long long of(int x) {
    static const short kSquares[20] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
    char text[12] = "abc";
    memset(text + 3, 'z', x & 7);
    long long bits;
    memcpy(&bits, text + 1, sizeof bits);
    return (bits >> 8) + length(text) + length(x > 0 ? "positive" : "no") + "0123456789abcdef"[x & 15] + kSquares[x & 15];
  }
};

template <int kDepth> BOTH int fibonacci(int x) {
  if constexpr (kDepth < 2)
    return x;
  else
    return fibonacci<kDepth - 1>(x) + fibonacci<kDepth - 2>(x + 1);
}
BOTH constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
BOTH int greatestDivisor(int a, int b) { return b == 0 ? a : greatestDivisor(b, a % b); }

struct Recursion {
  static BOTH long long of(int x) { return fibonacci<5>(x) + factorial(5) + greatestDivisor(abs(x), 84); }
};

struct Integers {
  static BOTH long long of(int x) {
    const unsigned long long wide = x * 0x9e3779b97f4a7c15ull;
    unsigned short narrow = x;
    narrow *= 1001;
    signed char tiny = x;
    tiny >>= 1;
    bool flag = x & 2;
    flag += x & 1;
    return (wide / 12345 ^ wide % (x | 1) ^ static_cast<long long>(wide) >> (x & 63)) + narrow + tiny + flag + (x < 5u);
  }
};

struct Architecture {
  static BOTH long long of(int x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __popc(x);
#elif defined(__CUDA_ARCH__)
    return -1;
#else
    return __builtin_popcount(x);
#endif
  }
};

struct TargetsNames {
  static BOTH long long of(int at) {
    const int memory = at + 1, pipe = memory * 2, grid = pipe - at, half = grid / 2, AscendC = half ^ 5;
    int local[2] = {AscendC, 3}, uint32_t = at & 1, block_idx = local[uint32_t], cu2asc = block_idx * block_idx;
    return cu2asc + block_idx + memory + pipe + grid + half + uint32_t;
  }
};

int main() {
  CHECK_CASE(Operators);
  CHECK_CASE(Inheritance);
  CHECK_CASE(Destructors);
  CHECK_CASE(Lambdas);
  CHECK_CASE(FunctionPointers);
  CHECK_CASE(MemberPointers);
  CHECK_CASE(Layouts);
  CHECK_CASE(Packed);
  CHECK_CASE(Jumps);
  CHECK_CASE(Order);
  CHECK_CASE(Library);
  CHECK_CASE(Bytes);
  CHECK_CASE(Recursion);
  CHECK_CASE(Integers);
  CHECK_CASE(Architecture);
  CHECK_CASE(TargetsNames);
  return finish();
}
