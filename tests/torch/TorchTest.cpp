// Skipped without PyTorch, which scripts/install-torch.sh installs.
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string findPython() {
  const char *named = std::getenv("CU2ASC_TORCH_PYTHON");
  return named ? named : (toolPath().parent_path().parent_path() / "torch/bin/python").string();
}

class TorchExtension : public testing::Test {
protected:
  void SetUp() override {
    if (!std::filesystem::exists(python)) GTEST_SKIP() << "PyTorch is not installed: run scripts/install-torch.sh";
  }

  const std::string python = findPython();
  const ScratchFolder scratch;
};

TEST_F(TorchExtension, UsesPyTorchsOwnCudaHelpersOnThe950) {
  const std::string out = scratch / "out", module = scratch / "helpers.so";
  const Outcome translated = runWithReport(
      {"translate", sourcePath("tests/torch/programs/row_sums.cu"), "--torch", python, "--target=950", "-o", out});
  ASSERT_EQ(translated.exitCode, 0) << translated.err;
  EXPECT_EQ(translated.kernel("sum_rows").at("lowering"), "simt");
  const Outcome built = runTool({"module", out, "--torch", python, "--target=950", "-o", module});
  ASSERT_EQ(built.exitCode, 0) << built.err;
  const Outcome called = runProgram({python, "-c",
                                     "import sys, torch; torch.ops.load_library(sys.argv[1]);"
                                     "print(torch.ops.helpers.row_sums(torch.arange(300.).view(100, 3).t()).tolist())",
                                     module});
  EXPECT_EQ(called.out, "[14850.0, 14950.0, 15050.0]\n") << called.err;
}

TEST_F(TorchExtension, PassesItsOwnTestsAfterTranslation) {
  const std::string sample = sourcePath("samples/torch_extension"), out = scratch / "out";
  const Outcome translated =
      runWithReport({"translate", sample, "--torch", python, "--dtypes", "float32,float16,bfloat16", "-o", out});
  ASSERT_EQ(translated.exitCode, 0) << translated.err;
  for (const char *kernel : {"gated_norm_forward", "gated_norm_backward"})
    EXPECT_EQ(translated.kernel(kernel).at("lowering"), "vector") << kernel;
  EXPECT_THAT(readFile(scratch / "out/binding.cpp").value(), HasSubstr("(TORCH_EXTENSION_NAME, PrivateUse1, m)"));
  EXPECT_THAT(readFile(scratch / "out/gated_norm.asc").value(),
              AllOf(HasSubstr("c10_npu::getCurrentNPUStream()"), HasSubstr("c10_npu::NPUGuard"),
                    HasSubstr("is_privateuseone()"), HasSubstr("AT_DISPATCH_FLOATING_TYPES_AND2"),
                    Not(HasSubstr("cuda"))));

  for (const auto &[input, module] : {std::pair(sample, "original.so"), {out, "translated.so"}}) {
    const Outcome built = runTool({"module", input, "--torch", python, "-o", scratch / module});
    ASSERT_EQ(built.exitCode, 0) << built.err;
  }
  const std::string log = scratch / "launches";
  const Outcome tested =
      runProgram({"/usr/bin/env", "PYTHONPATH=" + (scratch / "").string(), "CU2ASC_LAUNCH_LOG=" + log, python, "-B",
                  "-m", "pytest", "-q", "-p", "no:cacheprovider", sample});
  EXPECT_EQ(tested.exitCode, 0) << tested.out << tested.err;
  EXPECT_THAT(readFile(log).value_or(""), AllOf(HasSubstr("_vector"), Not(HasSubstr("_scalar"))));
}

} // namespace
} // namespace cu2asc::test
