// A quick batch of generated kernels. `random_kernels` runs a long one, and shrinks what fails.
#include "tests/differential/generator/Trial.h"

#include <gtest/gtest.h>

namespace cu2asc::differential {
namespace {

constexpr int kKernels = 60;

Rungs verifyFirstKernels(const std::string &lowering) {
  skipOptimization();
  std::vector<Kernel> kernels;
  for (int seed = 1; seed <= kKernels; ++seed) kernels.push_back(generateKernel(seed));
  Rungs rungs;
  if (const std::optional<Failure> failure = verify(kernels, lowering, &rungs))
    ADD_FAILURE() << "replay with: random_kernels --count 1 --first " << failure->index + 1 << "\n" << failure->output;
  return rungs;
}

TEST(Differential, ScalarLoweringMatchesCuda) {
  EXPECT_EQ(verifyFirstKernels("scalar"), (Rungs{{"scalar", kKernels}}));
}

TEST(Differential, AutomaticLoweringMatchesCuda) {
  // A quiet fallback would also give the right answers.
  EXPECT_GE(verifyFirstKernels("auto")["vector"], kKernels / 4);
}

} // namespace
} // namespace cu2asc::differential
