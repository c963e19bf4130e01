/// Random rows of lanes and masks over them, and the kernel-side set-up that the tests of rows share.
#pragma once

#include "cu2asc/rows_base.h"

#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <random>
#include <vector>

template <typename T> __aicore__ inline AscendC::LocalTensor<T> Reserve(AscendC::TPipe &pipe, uint32_t elements) {
  AscendC::TBuf<AscendC::TPosition::VECIN> buffer;
  pipe.InitBuffer(buffer, elements * sizeof(T));
  return buffer.Get<T>();
}

/// A new tensor of `capacity` whose first `elements` come from global memory.
template <typename T> __aicore__ inline AscendC::LocalTensor<T> Given(AscendC::TPipe &pipe, uint32_t capacity,
                                                                      GM_ADDR data, uint32_t elements) {
  const AscendC::LocalTensor<T> tensor = Reserve<T>(pipe, capacity);
  cu2asc::detail::Read(tensor, reinterpret_cast<__gm__ T *>(data), elements);
  cu2asc::OrderPipes<AscendC::HardEvent::MTE2_V>();
  return tensor;
}

template <typename T>
__aicore__ inline void GiveBack(GM_ADDR data, const AscendC::LocalTensor<T> &tensor, uint32_t elements) {
  cu2asc::detail::BeginStore();
  cu2asc::detail::Write(reinterpret_cast<__gm__ T *>(data), tensor, elements);
  cu2asc::OrderPipes<AscendC::HardEvent::MTE3_V>();
}

class Dice {
public:
  uint32_t bits() { return engine_(); }
  uint32_t below(uint32_t limit) { return engine_() % limit; }
  int64_t oneOf(std::initializer_list<int64_t> choices) { return choices.begin()[below(choices.size())]; }

private:
  std::mt19937 engine_{1};
};

struct Layout {
  explicit Layout(Dice &dice) {
    count = dice.below(2) == 0 ? dice.oneOf({1, 32, 64, 256, 256, 512, 1024}) : 1 + dice.below(1024);
    const int64_t width = dice.oneOf({0, 0, 1, 2, 3, 8, 16, 16, 17, 32, 32, 32, 64, 100, 128, 256});
    const int64_t height = width == 0 ? 1 : (count + width - 1) / width;
    const int64_t stride = dice.oneOf({1, 1, 1, 1, 1, 0, -1, 2, -3, 8, 33, height, height + 1, height + 40});
    const int64_t row = stride * width;
    const int64_t pitch = stride >= height && dice.below(3) != 0
                              ? dice.oneOf({1, 1, -1})
                              : dice.oneOf({0, 1, 5, row, row + 1, row + 32, 2 * row, -row - 7, row + 300});
    rows = {stride, pitch, static_cast<uint32_t>(width)};

    const uint32_t shape = dice.below(9), columns = width == 0 ? count : width;
    const uint32_t begin = dice.below(2) * dice.below(count), end = begin + 1 + dice.below(count - begin);
    const uint32_t left = dice.below(2) * dice.below(columns), right = left + 1 + dice.below(columns - left);
    isMasked = shape > 2;
    for (uint32_t lane = 0; lane < count; ++lane) {
      const uint32_t line = lane / columns, column = lane % columns;
      const bool inRange = lane >= begin && lane < end;
      const bool inBox = column >= left && column < right && line >= begin / columns && line <= end / columns;
      const bool shapes[] = {
          true, true, true, true, inRange, inBox, column <= line, dice.below(4) != 0, dice.below(200) == 0};
      isActive.push_back(shapes[shape]);
      places.push_back(column * stride + line * pitch);
      if (!isActive.back()) continue;
      lowest = std::min(lowest, places.back());
      highest = std::max(highest, places.back());
    }
    if (lowest > highest) lowest = highest = 1 << 20;
  }

  /// The bits past the count are set, since they must make no difference.
  std::vector<uint8_t> mask() const {
    std::vector<uint8_t> bits(count / 8 + 2, 0xFF);
    for (uint32_t lane = 0; lane < count; ++lane) bits[lane / 8] ^= !isActive[lane] << lane % 8;
    return bits;
  }

  /// Whether each element holds what an active lane stored there, or else what it held before.
  template <typename Bits> bool explains(const std::vector<Bits> &after, std::vector<Bits> before, int64_t first,
                                         const std::vector<Bits> &values) const {
    for (const bool mustMatch : {false, true}) {
      for (uint32_t lane = 0; lane < count; ++lane) {
        const int64_t place = first + places[lane];
        if (isActive[lane] && (!mustMatch || after[place] == values[lane])) before[place] = values[lane];
      }
    }
    return after == before;
  }

  void describe(const char *type, uint32_t action) const {
    std::printf("%s: action %u, %u lanes, stride %ld, pitch %ld, width %u, masked %d\n", type, action, count,
                rows.stride, rows.pitch, rows.width, isMasked);
  }

  cu2asc::Rows rows;
  uint32_t count;
  bool isMasked;
  std::vector<bool> isActive;
  std::vector<int64_t> places;
  int64_t lowest = INT64_MAX; ///< Of the active lanes' places.
  int64_t highest = INT64_MIN;
};
