#include "tests/differential/generator/Trial.h"

#include <gtest/gtest.h>

namespace cu2asc::differential {
namespace {

TEST(Generator, ASeedMeansOneKernel) {
  EXPECT_EQ(generateKernel(7).code.print(), generateKernel(7).code.print());
  EXPECT_NE(generateKernel(7).code.print(), generateKernel(8).code.print());
}

TEST(Shrinker, KeepsWhatFailsAndLittleElse) {
  const auto has = [](const Kernel &kernel, const char *text) {
    return kernel.code.print().find(text) != std::string::npos;
  };
  const Trial failsOnSwitch = [&](std::span<const Kernel> kernels) -> std::optional<Failure> {
    for (size_t k = 0; k < kernels.size(); ++k) {
      if (has(kernels[k], "switch")) return Failure{k, "switch"};
    }
    return std::nullopt;
  };
  uint64_t seed = 1;
  while (!has(generateKernel(seed), "switch") || !has(generateKernel(seed), "goto")) ++seed;
  const Kernel small = shrink(generateKernel(seed), "switch", failsOnSwitch);
  EXPECT_TRUE(has(small, "switch"));
  EXPECT_FALSE(has(small, "goto"));
  EXPECT_LT(small.code.print().size(), generateKernel(seed).code.print().size() / 2);
}

} // namespace
} // namespace cu2asc::differential
