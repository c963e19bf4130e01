#include "cu2asc/print_format.h"

#include <bit>
#include <gtest/gtest.h>

namespace cu2asc {
namespace {

std::string format(const char *text, const std::vector<uint64_t> &arguments) {
  const std::vector<const char *> strings{text, "100%s"};
  return PrintFormatter(strings, arguments.data(), arguments.size()).format(0);
}

TEST(PrintFormat, IntegersTakeTheirSizeFromTheFormat) {
  EXPECT_EQ(format("%d %u %hhx %lu %+05lld %zu", {~0ull, ~0ull, 0x1ff, ~0ull, 7, 1ull << 40}),
            "-1 4294967295 ff 18446744073709551615 +0007 1099511627776");
}

TEST(PrintFormat, WidthAndPrecisionMayBeArguments) {
  const auto third = std::bit_cast<uint64_t>(1.0 / 3);
  EXPECT_EQ(format("[%*.*f] [%*d] %.*e %lg", {7, 2, third, 0ull - 3, 1, ~0ull, third, third}),
            "[   0.33] [1  ] 3.333333e-01 0.333333");
}

TEST(PrintFormat, StringsStayText) { EXPECT_EQ(format("%-6s|%c%%%s", {1, 'x', 99}), "100%s |x%(null)"); }

TEST(PrintFormat, BadConversionsAreHarmless) { EXPECT_EQ(format("%n %d %5", {}), "%n 0 %5"); }

} // namespace
} // namespace cu2asc
