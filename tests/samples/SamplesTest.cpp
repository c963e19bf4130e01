#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;

class Sample : public testing::TestWithParam<std::string> {};

TEST_P(Sample, CheckedInTranslationIsCurrentAndEquivalent) {
  const auto sample = sourcePath("samples/" + GetParam());
  const ScratchFolder scratch;
  const Outcome translated = runWithReport({"translate", sample, "-o", scratch / "out"});
  ASSERT_EQ(translated.exitCode, 0) << translated.err;
  EXPECT_EQ(translated.report.at("kernels").at(0).at("lowering"), "vector");
  for (const std::string &name : {GetParam() + ".asc", std::string("CMakeLists.txt")})
    EXPECT_EQ(readFile(sample / "ascend" / name), readFile(scratch / "out" / name))
        << "If the change is intended, run scripts/update-samples.sh and read the diff.";

  const Outcome verified = runWithReport({"verify", sample, "--against", sample / "ascend"});
  EXPECT_EQ(verified.verdict(), "equivalent") << verified.err;
}

INSTANTIATE_TEST_SUITE_P(All, Sample, testing::Values("flip", "vector_add", "vec_mul"),
                         [](const auto &info) { return info.param; });

TEST(Library, CheckedInTranslationIsCurrent) {
  const ScratchFolder scratch;
  ASSERT_EQ(runTool({"translate", "--project", sourcePath("samples/library"), "-o", scratch.path()}).exitCode, 0);
  EXPECT_EQ(readFile(sourcePath("samples/library/ascend/kernels.asc")), readFile(scratch / "kernels.asc"));
}

std::string image(int width, int height, bool isMirrored) {
  std::string bytes = "P6\n" + std::to_string(width) + " " + std::to_string(height) + "\n255\n";
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      for (int channel = 0; channel < 3; ++channel)
        bytes += static_cast<char>((y * 31 + (isMirrored ? width - 1 - x : x) * 7 + channel * 83) % 251);
  return bytes;
}

TEST(Flip, MirrorsAnyHeightAndWidth) {
  const ScratchFolder scratch;
  const std::string program = scratch / "flip";
  const Outcome built = runTool({"cc", "--cce-auto-sync=off", "-I", sourcePath("samples/flip/ascend"),
                                 sourcePath("samples/flip/ascend/flip.asc"), "-o", program});
  ASSERT_EQ(built.exitCode, 0) << built.err;
  // Heights that the cores do not divide, rows that are no multiple of 32 bytes, and rows longer than a tile.
  for (const auto &[width, height] : {std::pair(1, 1), {2, 49}, {11, 300}, {32, 48}, {1001, 7}, {20011, 50}}) {
    const std::string path = writeSource(scratch, "image.ppm", image(width, height, false));
    const Outcome outcome = runProgram({program, path});
    ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
    EXPECT_TRUE(readFile(path + ".ret") == image(width, height, true)) << width << " x " << height;
  }
  EXPECT_THAT(runProgram({program, writeSource(scratch, "short.ppm", "P6\n# comment\n4 4\n255\nabc")}).err,
              HasSubstr("it ends before its last pixel"));
}

} // namespace
} // namespace cu2asc::test
