// Estimates are counted, not timed, so they are the same on every machine.
#include "tests/harness/Tool.h"

#include <gtest/gtest.h>

namespace cu2asc::test {
namespace {

double workMicroseconds(const Outcome &outcome) {
  const nlohmann::json &kernel = outcome.report.at("kernels").at(0);
  return kernel.at("estimated_us").get<double>() - kernel.at("launch_us").get<double>();
}

class MapProgram : public testing::TestWithParam<std::string> {};

TEST_P(MapProgram, IsTenTimesFasterThanScalarCode) {
  const std::string path = sourcePath("tests/programs/map/" + GetParam() + ".cu");
  const Outcome vector = runWithReport({"verify", path});
  const Outcome scalar = runWithReport({"verify", path, "--lowering=scalar"});
  ASSERT_EQ(vector.verdict(), "equivalent") << vector.err;
  ASSERT_EQ(scalar.verdict(), "equivalent") << scalar.err;
  EXPECT_EQ(vector.report.at("kernels").at(0).at("lowering"), "vector");
  EXPECT_GE(vector.report.at("kernels").at(0).at("cores"), 40);
  EXPECT_GE(workMicroseconds(scalar), 10 * workMicroseconds(vector));
}

INSTANTIATE_TEST_SUITE_P(Vector, MapProgram,
                         testing::Values("bias_float4_2d", "flip_rows", "gelu_elu", "half_residual", "requantize_i32",
                                         "saxpy"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace cu2asc::test
