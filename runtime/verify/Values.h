/// Compares two versions of some memory, value by value, each as the type that it was written as.
///
/// Integers match exactly. Floats match when `|a - b| <= rtol * |b| + atol * rms`, where `b` is the original's and the
/// root mean square is over its array. Padding and bytes that nothing wrote are skipped.
#pragma once

#include "world/Journal.h"

#include <array>
#include <map>
#include <optional>
#include <string_view>

namespace cu2asc::verify {

/// From best to worst.
enum class Agreement {
  Identical,
  Close,     ///< Within the tolerance.
  Widened,   ///< Within the original's own rounding error.
  Permuted,  ///< The same elements, in an order that depends on the order of threads.
  Unordered, ///< Not compared: the original's own values depend on the order of threads.
  Unstable,  ///< Different, but the original too changes that much when it rounds otherwise.
  Different,
};

inline constexpr std::array<std::string_view, 4> kFloatTypeNames = {"half", "bf16", "float", "double"};

/// A factor of the tolerance, by the name of a buffer or a floating type, or "" for all.
struct Factors {
  std::map<std::string, double, std::less<>> given;

  /// The most specific that is given.
  std::optional<double> find(std::string_view buffer, std::string_view type) const;
};

/// A factor that is not given has its type's default.
struct Tolerance {
  Factors relative, absolute;
};

/// One thing as the original made it, and as the translation did. The others are the original's again, or empty.
struct Versions {
  std::string_view original, translated;
  std::string_view reversed;               ///< With threads and blocks run from last to first.
  std::array<std::string_view, 2> rounded; ///< With every operation rounded up, and down.
};

struct Mismatch {
  std::size_t index = 0; ///< Of the element in its array.
  std::size_t byte = 0;  ///< Within the element.
  std::string expected, actual;
};

/// How many mismatches lie in each of equal parts of an array.
using MismatchMap = std::array<std::size_t, 64>;

struct ArrayComparison {
  std::string name; ///< Empty if no kernel's parameter points at it.
  Agreement agreement = Agreement::Identical;
  std::size_t values = 0;     ///< How many were compared.
  std::size_t mismatches = 0; ///< How many are as bad as `agreement`.
  Mismatch first;
  MismatchMap map{};
  double worstError = 0; ///< The largest `|a - b| / (|b| + rms)`.
  double tolerance = 0;  ///< The largest that was allowed, on the same scale.
};

/// `shape` is the original's observation, and `tags` holds a tag for each byte or one for all. Gives an entry for each
/// array in the memory.
std::vector<ArrayComparison> compareValues(const world::Observation &shape, std::string_view tags,
                                           const Versions &versions, const Tolerance &tolerance);

} // namespace cu2asc::verify
