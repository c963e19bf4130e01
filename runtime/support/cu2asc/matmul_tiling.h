/// Describes a matrix product, says whether the Cube unit can compute it, and cuts it into tiles.
#pragma once

#include "cu2asc/launch.h"

#include <algorithm>
#include <initializer_list>
#include <limits>

namespace cu2asc {

/// In elements.
struct Strides {
  int64_t batch, row, column;
};

/// c (rows x columns) = a (rows x depth) * b (depth x columns), once for each batch.
struct ProductShape {
  int64_t batches, rows, columns, depth;
};

struct ProductTiling {
  static constexpr uint32_t kMaxTileRows = 128, kMaxTileColumns = 256; ///< The sums of such a tile fill L0C.

  ProductShape shape;
  Strides a, b, c;
  uint32_t tileRows, tileColumns;
  int64_t tilesDown, tilesAcross;
};

struct Matrix {
  uint8_t *data;
  int64_t elementBytes;
  Strides strides;
};

template <class Element> Matrix matrixAt(const volatile void *base, int64_t firstElement, Strides strides) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + static_cast<uintptr_t>(firstElement) * sizeof(Element);
  return {reinterpret_cast<uint8_t *>(address), sizeof(Element), strides};
}

/// Whether index arithmetic that stays within the bound cannot wrap round in `Integer`, nor overflow in bytes.
template <class Integer> bool fitsIn(double bound) {
  return bound <= std::numeric_limits<Integer>::max() && bound < 0x1p58;
}

struct Product {
  ProductShape shape;
  Matrix a, b, c;

  /// `inputs` have the result's shape, and the element of the result at a place depends on theirs at that place.
  bool fitsCube(std::initializer_list<Matrix> inputs = {}) const {
    if (std::min({shape.batches, shape.rows, shape.columns, shape.depth}) < 1) return false;
    if (!isDense(a) || !isDense(b) || !isDense(c) || !resultsAreDistinct()) return false;
    if (overlapsResult(a, shape.rows, shape.depth) || overlapsResult(b, shape.depth, shape.columns)) return false;
    return std::all_of(inputs.begin(), inputs.end(), [this](const Matrix &input) {
      return isResult(input) || (hasUsableStrides(input) && !overlapsResult(input, shape.rows, shape.columns));
    });
  }

  ProductTiling tiling() const {
    constexpr uint32_t kSmallestSide = 64;
    ProductTiling t{shape, a.strides, b.strides, c.strides, t.kMaxTileRows, t.kMaxTileColumns, 0, 0};
    for (;;) {
      t.tilesDown = (shape.rows + t.tileRows - 1) / t.tileRows;
      t.tilesAcross = (shape.columns + t.tileColumns - 1) / t.tileColumns;
      if (2 * tilesOf(t) > cubeCores() || t.tileColumns == kSmallestSide) return t;
      (t.tileColumns > t.tileRows ? t.tileColumns : t.tileRows) /= 2;
    }
  }

  uint32_t cores() const { return static_cast<uint32_t>(std::min(tilesOf(tiling()), cubeCores())); }

  /// Two tiles of sums for each Cube core, through which it feeds its vector cores.
  size_t workspaceBytes() const {
    return size_t{2} * cores() * ProductTiling::kMaxTileRows * ProductTiling::kMaxTileColumns * sizeof(float);
  }

private:
  static int64_t cubeCores() { return coreCount(ACL_DEV_ATTR_CUBE_CORE_NUM); }
  static int64_t tilesOf(const ProductTiling &t) { return t.shape.batches * t.tilesDown * t.tilesAcross; }

  static bool hasUsableStrides(const Matrix &m) {
    constexpr int64_t kMaxPitch = int64_t{1} << 29; // A DMA's gap is 32 bits of bytes.
    const Strides &s = m.strides;
    return std::min({s.batch, s.row, s.column}) >= 0 && std::max(s.row, s.column) <= kMaxPitch;
  }

  static bool isDense(const Matrix &m) { return hasUsableStrides(m) && std::min(m.strides.row, m.strides.column) == 1; }

  /// Batches lie one after another, or side by side within each row.
  bool resultsAreDistinct() const {
    const Strides &s = c.strides;
    if (s.column != 1 || s.row < shape.columns) return false;
    return shape.batches == 1 || s.batch >= (shape.rows - 1) * s.row + shape.columns ||
           (s.batch >= shape.columns && s.row >= (shape.batches - 1) * s.batch + shape.columns);
  }

  bool isResult(const Matrix &m) const {
    return m.data == c.data && m.elementBytes == c.elementBytes && m.strides.batch == c.strides.batch &&
           m.strides.row == c.strides.row && m.strides.column == c.strides.column;
  }

  uintptr_t endOf(const Matrix &m, int64_t rows, int64_t columns) const {
    const int64_t last =
        (shape.batches - 1) * m.strides.batch + (rows - 1) * m.strides.row + (columns - 1) * m.strides.column;
    return reinterpret_cast<uintptr_t>(m.data) + (last + 1) * m.elementBytes;
  }

  bool overlapsResult(const Matrix &m, int64_t rows, int64_t columns) const {
    return reinterpret_cast<uintptr_t>(m.data) < endOf(c, shape.rows, shape.columns) &&
           reinterpret_cast<uintptr_t>(c.data) < endOf(m, rows, columns);
  }
};

} // namespace cu2asc
