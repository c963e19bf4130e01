#include "tests/workflow/Desk.h"

namespace cu2asc::test {
namespace {

class Install : public Desk {
protected:
  const std::string build = "'" + toolPath().parent_path().parent_path().string() + "'";
};

TEST_F(Install, AMovedInstallationRunsChecksFromCTest) {
  copyLibrarySample();
  const Outcome outcome = shell("cmake --install " + build + R"( --prefix first; mv first 'moved here'
    find 'moved here' -name '*.h' -exec touch -d yesterday {} + # Many ways of copying lose the times.
    cmake -B checks -DCMAKE_PREFIX_PATH="$PWD/moved here"
    ctest --test-dir checks -R saxpy --output-on-failure)");
  ASSERT_EQ(outcome.exitCode, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("0 tests failed out of 1"));
  EXPECT_THAT(read("checks/CTestTestfile.cmake"), HasSubstr("moved here/bin/cu2asc"));

  // Nothing may lead back to the source or build tree, which the user is free to delete.
  EXPECT_EQ(shell("find 'moved here' -xtype l -o -lname '/*'").out, "");
  EXPECT_THAT(shell("readelf -d 'moved here'/bin/cu2asc 'moved here'/lib/cu2asc/*.so").out,
              Not(HasSubstr(toolPath().parent_path().parent_path().string())));
}

TEST_F(Install, ThePackageVerifiesAProgram) {
  write("main.cu", kScaleProgram);
  const Outcome outcome = shell("cpack --config " + build + R"(/CPackConfig.cmake -B package
    dpkg-deb -x package/cu2asc_*.deb root
    root/usr/bin/cu2asc verify main.cu --html page.html)");
  EXPECT_EQ(outcome.exitCode, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("equivalent: 400 bytes"));
}

} // namespace
} // namespace cu2asc::test
