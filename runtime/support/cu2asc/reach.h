/// Lets a launcher find out whether buffers overlap, before it picks a kernel that reorders a thread's accesses.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace cu2asc {

/// Holds every value that an index takes, and perhaps more.
struct Range {
  int64_t lowest, highest;

  Range(int64_t value) : Range(value, value) {}
  /// No buffer is so large, and products of these cannot overflow.
  Range(__int128 from, __int128 to) : lowest(limited(from)), highest(limited(to)) {}

private:
  static int64_t limited(__int128 value) {
    constexpr __int128 kLimit = __int128{1} << 56;
    return static_cast<int64_t>(std::clamp(value, -kLimit, kLimit));
  }
};

inline Range below(Range extent) { return {0, std::max<int64_t>(extent.highest - 1, 0)}; }
inline Range between(Range from, Range to) { return {from.lowest, std::max(from.lowest, to.highest)}; }
inline Range either(Range a, Range b) { return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest)}; }
inline Range lesser(Range a, Range b) { return {std::min(a.lowest, b.lowest), std::min(a.highest, b.highest)}; }
inline Range greater(Range a, Range b) { return {std::max(a.lowest, b.lowest), std::max(a.highest, b.highest)}; }
inline Range operator+(Range a, Range b) { return {a.lowest + b.lowest, a.highest + b.highest}; }
inline Range operator-(Range a, Range b) { return {a.lowest - b.highest, a.highest - b.lowest}; }

inline Range operator*(Range a, Range b) {
  const auto times = [&](__int128 factor) {
    return either(Range(a.lowest * factor, a.lowest * factor), Range(a.highest * factor, a.highest * factor));
  };
  return either(times(b.lowest), times(b.highest));
}

/// Rounded either way.
inline Range quotient(Range a, Range b) {
  if (b.lowest <= 0) return either(a, 0 - a);
  return {a.lowest < 0 ? a.lowest / b.lowest - 1 : 0, std::max<int64_t>(a.highest, 0) / b.lowest};
}

inline Range modulo(Range a, Range b) {
  const int64_t most = std::max<int64_t>({b.highest - 1, -b.lowest - 1, 0});
  return a.lowest < 0 ? Range(-most, most) : Range(0, std::min(most, a.highest));
}

/// The memory that a kernel touches through one pointer: `size` bytes at each of the offsets.
struct Reach {
  const volatile void *pointer;
  Range offsets;
  int64_t size;
  int pattern = 0; ///< Equal, and not 0, for pointers that each thread indexes alike.

  bool overlaps(const Reach &other) const {
    if (pointer == other.pointer && pattern != 0 && pattern == other.pattern) return false;
    const auto distance =
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(other.pointer) - reinterpret_cast<uintptr_t>(pointer));
    const bool isUnused = pointer == nullptr || other.pointer == nullptr;
    return !isUnused && offsets.lowest < distance + other.offsets.highest + other.size &&
           distance + other.offsets.lowest < offsets.highest + size;
  }
};

inline bool areApart(std::initializer_list<Reach> written, std::initializer_list<Reach> onlyRead) {
  for (const Reach *write = written.begin(); write != written.end(); ++write) {
    const auto overlaps = [&](const Reach &other) { return write->overlaps(other); };
    if (std::any_of(write + 1, written.end(), overlaps) || std::any_of(onlyRead.begin(), onlyRead.end(), overlaps))
      return false;
  }
  return true;
}

struct Trips {
  int64_t stride, count;
};

/// Whether nested loops touch different memory on every trip, `size` bytes each time.
inline bool areDistinct(int64_t size, std::vector<Trips> loops) {
  for (Trips &loop : loops) loop.stride = loop.stride < 0 ? -loop.stride : loop.stride;
  std::sort(loops.begin(), loops.end(), [](const Trips &a, const Trips &b) { return a.stride < b.stride; });
  for (const Trips &loop : loops) {
    if (loop.count <= 1) continue;
    if (loop.stride < size) return false;
    size = (Range(loop.stride) * (loop.count - 1) + size).highest;
  }
  return true;
}

inline bool isAligned(const volatile void *pointer, uintptr_t bytes) {
  return reinterpret_cast<uintptr_t>(pointer) % bytes == 0;
}

inline bool differ(const volatile void *a, const volatile void *b) { return a != b; }

} // namespace cu2asc
