#include "runtime/verify/Values.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <llvm/Support/MathExtras.h>
#include <numeric>

namespace cu2asc::verify {
namespace {

using world::Tag;

/// The original's rounding error excuses at most this share of a value; beyond it, nothing has been shown.
constexpr double kWidestTolerance = 0.05;
/// Both sides have rounding errors of their own.
constexpr double kSpreadFactor = 2;

bool isFloat(Tag tag) { return llvm::is_contained({Tag::Half, Tag::BFloat, Tag::Float, Tag::Double}, tag); }
bool isSigned(Tag tag) { return llvm::is_contained({Tag::Int8, Tag::Int16, Tag::Int32, Tag::Int64}, tag); }

std::size_t sizeOf(Tag tag) {
  if (llvm::is_contained({Tag::Int16, Tag::UInt16, Tag::Half, Tag::BFloat}, tag)) return 2;
  if (llvm::is_contained({Tag::Int32, Tag::UInt32, Tag::Float}, tag)) return 4;
  return llvm::is_contained({Tag::Int64, Tag::UInt64, Tag::Double, Tag::Pointer}, tag) ? 8 : 1;
}

struct FloatType {
  std::string_view name;
  double tolerance;
  double smallestNormal;
};

FloatType floatType(Tag tag) {
  if (tag == Tag::Half) return {"half", 2e-3, 0x1p-14};
  if (tag == Tag::BFloat) return {"bf16", 1.6e-2, 0x1p-126};
  return tag == Tag::Float ? FloatType{"float", 1e-5, 0x1p-126} : FloatType{"double", 1e-12, 0x1p-1022};
}

double decodeHalf(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// One number in the memory.
struct Slot {
  std::size_t at;     ///< In the recorded bytes.
  std::size_t offset; ///< From the start of its array.
  Tag type;
  bool fromHost;

  std::uint64_t bitsIn(std::string_view bytes) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + at, sizeOf(type));
    return bits;
  }

  double valueIn(std::string_view bytes) const {
    const std::uint64_t bits = bitsIn(bytes);
    if (type == Tag::Float) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (type == Tag::Double) return std::bit_cast<double>(bits);
    if (type == Tag::BFloat) return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    if (type == Tag::Half) return decodeHalf(bits);
    return isSigned(type) ? static_cast<double>(llvm::SignExtend64(bits, 8 * sizeOf(type))) : static_cast<double>(bits);
  }

  std::string textIn(std::string_view bytes) const {
    if (isSigned(type)) return std::to_string(llvm::SignExtend64(bitsIn(bytes), 8 * sizeOf(type)));
    if (!isFloat(type)) return std::to_string(bitsIn(bytes));
    char text[32];
    std::snprintf(text, sizeof text, "%.*g", type == Tag::Double ? 17 : 9, valueIn(bytes));
    return text;
  }
};

/// The part of an observation that one view covers.
class Array {
public:
  Array(const world::Observation &shape, std::string_view tags, std::string_view original, world::View view,
        std::size_t end)
      : shape_(shape), tags_(tags), original_(original), view_(std::move(view)), end_(end) {}

  const world::View &view() const { return view_; }

  void forEachSlot(llvm::function_ref<void(const Slot &)> visit) const {
    for (std::size_t row = 0; row < shape_.rows; ++row) {
      const std::size_t rowStart = shape_.offset + row * shape_.pitch;
      const std::size_t rowEnd = std::min(rowStart + shape_.bytes, end_);
      for (std::size_t place = std::max(rowStart, view_.offset); place < rowEnd;) {
        const Slot slot = slotAt(row * shape_.bytes + place - rowStart, place - view_.offset, rowEnd - place);
        if (slot.type != Tag::Unwritten) visit(slot);
        place += sizeOf(slot.type);
      }
    }
  }

private:
  Tag tagAt(std::size_t at) const { return static_cast<Tag>(tags_[tags_.size() == 1 ? 0 : at]); }

  /// A store's own type counts, unless it only moved bits: compilers copy structs and halves as integers.
  Slot slotAt(std::size_t at, std::size_t offset, std::size_t room) const {
    const Tag stored = tagAt(at);
    const auto declared = static_cast<Tag>(view_.layout[offset % view_.layout.size()]);
    Slot slot{at, offset, stored, stored == Tag::FromHost};
    const auto fits = [&](Tag type) {
      const std::size_t size = sizeOf(type);
      return size <= room && (view_.offset + offset) % size == 0 && tagAt(at + size - 1) != Tag::Unwritten;
    };
    if (stored == Tag::Unwritten || (isFloat(stored) && fits(stored))) return slot;
    if (declared == Tag::Padding)
      slot.type = Tag::Unwritten;
    else if (declared != Tag::Untyped && fits(declared))
      slot.type = declared;
    else if (!fits(stored))
      slot.type = Tag::Untyped;
    // An integer that lives in an array of floats reads as a tiny float or as NaN, and would match any other.
    if (isFloat(slot.type) && isSigned(stored) && sizeOf(stored) == 4 && slot.type == Tag::Float)
      if (const double value = slot.valueIn(original_); value != 0 && !(std::abs(value) >= 0x1p-126))
        slot.type = stored;
    return slot;
  }

  const world::Observation &shape_;
  std::string_view tags_, original_;
  world::View view_;
  std::size_t end_;
};

/// A root mean square that leaves out values vastly above the median: one FLT_MAX marker must not excuse every error.
class Magnitude {
public:
  void add(double value) {
    if (!std::isfinite(value)) return;
    ++count_;
    if (value == 0) return;
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    Bin &bin = bins_[exponent];
    ++bin.count;
    bin.squares += fraction * fraction;
    ++nonZero_;
  }

  bool empty() const { return count_ == 0; }

  double rms() const {
    constexpr int kOutlierExponents = 20;
    if (nonZero_ == 0) return 0;
    auto median = bins_.begin();
    for (std::size_t seen = median->second.count; 2 * seen < nonZero_; seen += median->second.count) ++median;
    double sum = 0;
    for (const auto &[exponent, bin] : bins_)
      if (exponent <= median->first + kOutlierExponents) sum += std::ldexp(bin.squares, 2 * (exponent - median->first));
    return std::ldexp(std::sqrt(sum / static_cast<double>(count_)), median->first);
  }

private:
  struct Bin {
    std::size_t count = 0;
    double squares = 0;
  };
  std::map<int, Bin> bins_;
  std::size_t count_ = 0;
  std::size_t nonZero_ = 0;
};

bool isSameNumber(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

class ArrayComparer {
public:
  ArrayComparer(const Array &array, const Versions &versions, const Tolerance &tolerance)
      : array_(array), versions_(versions) {
    // Each field of a struct has a scale of its own.
    std::map<std::size_t, std::array<Magnitude, 3>> fields;
    array.forEachSlot([&](const Slot &slot) {
      end_ = slot.offset + 1;
      if (!isFloat(slot.type)) return;
      auto &[computed, given, spread] = fields[fieldOf(slot)];
      (slot.fromHost ? given : computed).add(slot.valueIn(versions.original));
      if (!slot.fromHost && !versions.rounded[0].empty()) spread.add(spreadAt(slot));
    });
    for (const auto &[field, magnitudes] : fields) {
      const auto &[computed, given, spread] = magnitudes;
      const FloatType type = floatType(static_cast<Tag>(field & 0xFF));
      scales_[field] = {(computed.empty() ? given : computed).rms(), spread.rms(),
                        tolerance.relative.find(array.view().name, type.name).value_or(type.tolerance),
                        tolerance.absolute.find(array.view().name, type.name).value_or(type.tolerance)};
    }
  }

  ArrayComparison compare() const {
    ArrayComparison result = compareWith(versions_.translated);
    if (result.agreement < Agreement::Unstable || versions_.reversed.empty()) return result;
    if (compareWith(versions_.reversed).agreement < Agreement::Unstable) return result;
    if (!isPermutation(versions_.reversed))
      result.agreement = Agreement::Unordered;
    else if (isPermutation(versions_.translated))
      result.agreement = Agreement::Permuted;
    return result;
  }

private:
  struct Scale {
    double values = 0;
    double spread = 0;
    double relativeTolerance = 0;
    double absoluteTolerance = 0;
  };
  struct Judgement {
    Agreement agreement;
    double error = 0;
    double tolerance = 0;
  };

  /// Large elements are mostly arrays, whose items belong together.
  std::size_t fieldOf(const Slot &slot) const {
    constexpr std::size_t kMostFieldBytes = 64;
    const std::size_t size = array_.view().layout.size();
    const bool isVector = array_.view().layout.find_first_not_of(static_cast<char>(slot.type)) == std::string::npos;
    return (size > kMostFieldBytes || isVector ? 0 : slot.offset % size) << 8 | static_cast<unsigned char>(slot.type);
  }

  /// How far the value moves when the original rounds in another direction.
  double spreadAt(const Slot &slot) const {
    const double original = slot.valueIn(versions_.original);
    double spread = 0;
    for (const std::string_view other : versions_.rounded) {
      if (other.empty() || isSameNumber(slot.valueIn(other), original)) continue;
      const double distance = std::abs(slot.valueIn(other) - original);
      spread = std::max(spread, std::isnan(distance) ? INFINITY : distance);
    }
    return spread;
  }

  Judgement judge(const Slot &slot, const Slot &actualSlot, std::string_view actualBytes) const {
    if (slot.bitsIn(versions_.original) == actualSlot.bitsIn(actualBytes)) return {Agreement::Identical};
    const double expected = slot.valueIn(versions_.original);
    const double actual = actualSlot.valueIn(actualBytes);
    const double error = std::abs(actual - expected);
    if (!isFloat(slot.type))
      return {spreadAt(slot) > 0 && error <= spreadAt(slot) ? Agreement::Unstable : Agreement::Different};
    if (isSameNumber(actual, expected)) return {Agreement::Close};
    if (!std::isfinite(error)) return {std::isinf(spreadAt(slot)) ? Agreement::Unstable : Agreement::Different};

    const FloatType type = floatType(slot.type);
    const Scale &scale = scales_.at(fieldOf(slot));
    const double size = std::max(std::abs(expected), type.smallestNormal); // Below it, steps no longer shrink.
    const double unit = size + scale.values;
    const double allowed = scale.relativeTolerance * size + scale.absoluteTolerance * scale.values;
    if (error <= allowed) return {Agreement::Close, error / unit, allowed / unit};
    const double widened = allowed + (slot.fromHost ? 0 : kSpreadFactor * std::max(spreadAt(slot), scale.spread));
    if (error > widened) return {Agreement::Different, error / unit, allowed / unit};
    return {error <= kWidestTolerance * unit ? Agreement::Widened : Agreement::Unstable, error / unit,
            std::min(widened / unit, kWidestTolerance)};
  }

  ArrayComparison compareWith(std::string_view actual) const {
    ArrayComparison result{array_.view().name};
    const std::size_t elementBytes = array_.view().layout.size();
    const bool isTyped = array_.view().layout != std::string(1, static_cast<char>(Tag::Untyped));
    array_.forEachSlot([&](const Slot &slot) {
      const Judgement judgement = judge(slot, slot, actual);
      ++result.values;
      result.worstError = std::max(result.worstError, judgement.error);
      result.tolerance = std::max(result.tolerance, judgement.tolerance);
      if (judgement.agreement >= Agreement::Unstable) ++result.map[slot.offset * result.map.size() / end_];
      if (judgement.agreement == result.agreement) ++result.mismatches;
      if (judgement.agreement <= result.agreement) return;
      const std::size_t stride = isTyped ? elementBytes : sizeOf(slot.type);
      result.agreement = judgement.agreement;
      result.mismatches = 1;
      result.first = {slot.offset / stride, slot.offset % stride, slot.textIn(versions_.original), slot.textIn(actual)};
    });
    return result;
  }

  using Element = std::span<const Slot>;

  /// Integers lead, since rounding cannot disturb their order.
  static void sortByContents(std::vector<Element> &elements, std::string_view bytes) {
    std::ranges::sort(elements, [&](Element a, Element b) {
      if (a.size() != b.size()) return a.size() < b.size();
      for (const bool floats : {false, true})
        for (const auto [left, right] : llvm::zip(a, b))
          if (isFloat(left.type) == floats && left.bitsIn(bytes) != right.bitsIn(bytes))
            return left.bitsIn(bytes) < right.bitsIn(bytes);
      return false;
    });
  }

  bool isPermutation(std::string_view actual) const {
    std::vector<Slot> slots;
    array_.forEachSlot([&](const Slot &slot) { slots.push_back(slot); });
    const std::size_t elementBytes = array_.view().layout.size();
    std::vector<Element> expected;
    for (std::size_t first = 0, last = 0; first < slots.size(); first = last) {
      while (last < slots.size() && slots[last].offset / elementBytes == slots[first].offset / elementBytes) ++last;
      expected.emplace_back(&slots[first], last - first);
    }
    std::vector<Element> found = expected;
    sortByContents(expected, versions_.original);
    sortByContents(found, actual);
    for (const auto [want, got] : llvm::zip(expected, found))
      for (const auto [wantSlot, gotSlot] : llvm::zip(want, got))
        if (judge(wantSlot, gotSlot, actual).agreement > Agreement::Widened) return false;
    return true;
  }

  const Array &array_;
  const Versions &versions_;
  std::size_t end_ = 0;
  std::map<std::size_t, Scale> scales_;
};

} // namespace

std::optional<double> Factors::find(std::string_view buffer, std::string_view type) const {
  for (const std::string_view name : {buffer.empty() ? type : buffer, type, std::string_view()})
    if (const auto found = given.find(name); found != given.end()) return found->second;
  return std::nullopt;
}

std::vector<ArrayComparison> compareValues(const world::Observation &shape, std::string_view tags,
                                           const Versions &versions, const Tolerance &tolerance) {
  std::vector<world::View> views = shape.views;
  if (views.empty() || views.front().offset > shape.offset)
    views.insert(views.begin(), {0, "", {static_cast<char>(Tag::Untyped)}});
  std::vector<ArrayComparison> results;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const Array array(shape, tags, versions.original, views[i], i + 1 < views.size() ? views[i + 1].offset : SIZE_MAX);
    results.push_back(ArrayComparer(array, versions, tolerance).compare());
  }
  return results;
}

} // namespace cu2asc::verify
