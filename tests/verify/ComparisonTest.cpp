#include "runtime/verify/Text.h"

#include <cfloat>
#include <cmath>
#include <gtest/gtest.h>

namespace cu2asc::verify {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

template <class T> std::string_view bytesOf(const std::vector<T> &values) {
  return {reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)};
}

/// `others` are the original's results with threads reversed, rounded up and rounded down.
template <class T> ArrayComparison compare(const std::string &layout, std::string_view tags,
                                           const std::vector<T> &original, const std::vector<T> &translated,
                                           const std::array<std::vector<T>, 3> &others = {}) {
  const world::Observation shape{.bytes = bytesOf(original).size(), .views = {{0, "out", layout}}};
  const Versions versions{
      bytesOf(original), bytesOf(translated), bytesOf(others[0]), {bytesOf(others[1]), bytesOf(others[2])}};
  return compareValues(shape, tags, versions, {}).at(0);
}

Agreement floats(const Floats &original, const Floats &translated, const std::array<Floats, 3> &others = {}) {
  return compare("ffff", "f", original, translated, others).agreement;
}

Agreement ints(const Ints &original, const Ints &translated, const std::array<Ints, 3> &others = {}) {
  return compare("iiii", "i", original, translated, others).agreement;
}

Agreement text(std::string_view original, std::string_view translated, bool anyLineOrder = false) {
  return compareText({original, translated}, {}, anyLineOrder).agreement;
}

TEST(Values, IntegersMatchExactly) {
  const ArrayComparison result = compare("iiii", "i", Ints{1, 100'000'000, -3, 4}, Ints{1, 100'000'001, 3, 4});
  EXPECT_EQ(result.agreement, Agreement::Different);
  EXPECT_EQ(result.mismatches, 2U);
  EXPECT_EQ(result.first.index, 1U);
  EXPECT_EQ(result.first.expected + ' ' + result.first.actual, "100000000 100000001");
}

TEST(Values, FloatsMatchOnTheScaleOfTheirArray) {
  EXPECT_EQ(floats({100, 0}, {100.0005F, 1e-4F}), Agreement::Close);
  EXPECT_EQ(floats({100, 0}, {100.01F, 0}), Agreement::Different);
  EXPECT_EQ(floats({100, 0}, {100, 1e-2F}), Agreement::Different);
  EXPECT_EQ(floats({1e-20F}, {2e-20F}), Agreement::Different);
}

TEST(Values, NanEqualsOnlyNanAndInfinityOnlyItself) {
  EXPECT_EQ(floats({NAN, 0.0F}, {-NAN, -0.0F}), Agreement::Close);
  EXPECT_EQ(floats({NAN}, {1}), Agreement::Different);
  EXPECT_EQ(floats({1}, {NAN}), Agreement::Different);
  EXPECT_EQ(floats({INFINITY}, {FLT_MAX}), Agreement::Different);
}

TEST(Values, AMarkerDoesNotWidenTheTolerance) {
  EXPECT_EQ(floats({FLT_MAX, 1, 2}, {FLT_MAX, 1, 3}), Agreement::Different);
  EXPECT_EQ(compare("ffff", "....ffff", Floats{-7777, 1}, Floats{-7777, 1.01F}).agreement, Agreement::Different);
}

TEST(Values, HalvesHaveTheirOwnToleranceThoughStoredAsIntegers) {
  using Halves = std::vector<std::uint16_t>;
  EXPECT_EQ(compare("hh", "s", Halves{0x3c00}, Halves{0x3c01}).agreement, Agreement::Close);
  EXPECT_EQ(compare("hh", "s", Halves{0x3c00}, Halves{0x3c10}).agreement, Agreement::Different);
}

TEST(Values, AnIntegerKeptAmongFloatsMatchesExactly) {
  EXPECT_EQ(compare("ffff", "ffffiiii", Ints{0x3f800000, 5}, Ints{0x3f800000, 6}).agreement, Agreement::Different);
}

TEST(Values, PaddingAndUnwrittenBytesAreSkipped) {
  EXPECT_EQ(compare("ss__", "?", Ints{0x00000007}, Ints{0x12340007}).agreement, Agreement::Identical);
  EXPECT_EQ(compare("iiii", std::string("iiii\0\0\0\0", 8), Ints{1, 2}, Ints{1, 9}).agreement, Agreement::Identical);
}

TEST(Values, OneAllocationMayHoldArraysOfSeveralTypes) {
  const Ints original = {0x3f800000, 0x3f800000};
  const Ints translated = {0x3f800001, 0x3f800001};
  const world::Observation shape{.bytes = 8, .views = {{0, "weights", "ffff"}, {4, "counts", "iiii"}}};
  const std::vector<ArrayComparison> arrays =
      compareValues(shape, "ffffiiii", {bytesOf(original), bytesOf(translated)}, {});
  EXPECT_EQ(arrays.at(0).agreement, Agreement::Close);
  EXPECT_EQ(arrays.at(1).agreement, Agreement::Different);
  EXPECT_EQ(arrays.at(1).name, "counts");
}

TEST(Values, TheOriginalsRoundingErrorWidensTheToleranceOnlySoFar) {
  EXPECT_EQ(floats({1000}, {1000.1F}, {{{1000}, {1000.2F}, {999.8F}}}), Agreement::Widened);
  EXPECT_EQ(floats({1000}, {1001}, {{{1000}, {1000.2F}, {999.8F}}}), Agreement::Different);
  EXPECT_EQ(floats({1000}, {1400}, {{{1000}, {1500}, {700}}}), Agreement::Unstable);
  EXPECT_EQ(ints({7}, {8}, {{{7}, {8}, {7}}}), Agreement::Unstable);
}

TEST(Values, OrderIsIgnoredOnlyWhereTheOriginalDependsOnIt) {
  EXPECT_EQ(ints({1, 2, 3}, {2, 1, 3}, {{{3, 2, 1}}}), Agreement::Permuted);
  EXPECT_EQ(ints({1, 2, 3}, {2, 2, 3}, {{{3, 2, 1}}}), Agreement::Different);
  EXPECT_EQ(ints({1, 2, 3}, {2, 1, 3}, {{{1, 2, 3}}}), Agreement::Different);
  EXPECT_EQ(ints({1}, {5}, {{{9}}}), Agreement::Unordered);
}

TEST(Text, FractionsMayDifferInTheirLastPlace) {
  EXPECT_EQ(text("sum 1.234\n", "sum 1.235\n"), Agreement::Close);
  EXPECT_EQ(text("sum 1.234\n", "sum 1.237\n"), Agreement::Different);
  EXPECT_EQ(text("x  0.000 nan\n", "x -0.000 -nan\n"), Agreement::Close);
  EXPECT_EQ(text("count 1000000\n", "count 1000001\n"), Agreement::Different);
  EXPECT_EQ(text("2.5\n", "2.61234\n"), Agreement::Different);
}

TEST(Text, WordsAndMissingLinesCount) {
  const TextComparison result = compareText({"a\nPASS\n", "a\nFAIL\n"}, {}, false);
  EXPECT_EQ(result.agreement, Agreement::Different);
  EXPECT_EQ(result.first.index, 2U);
  EXPECT_FALSE(result.onlyNumbersDiffer);
  EXPECT_EQ(text("a\nb\n", "a\n"), Agreement::Different);
}

TEST(Text, SourcePlacesAndHostAddressesAreIgnored) {
  EXPECT_EQ(text("at src/main.cu:12 got 0x7ffc12345678\n", "at /tmp/out/main.asc:97 got 0x7ffd9abcdef0\n"),
            Agreement::Close);
}

TEST(Text, KernelsMayPrintInAnyOrder) {
  EXPECT_EQ(text("0\n1\n", "1\n0\n", true), Agreement::Close);
  EXPECT_EQ(text("0\n1\n", "1\n0\n", false), Agreement::Different);
}

} // namespace
} // namespace cu2asc::verify
