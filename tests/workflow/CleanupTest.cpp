#include "tests/workflow/Desk.h"

namespace cu2asc::test {
namespace {

/// The program starts a daemon, reports both process ids through a pipe, and then misbehaves.
class Cleanup : public Desk {
protected:
  void writeProgram(const std::string &misbehaviour) const {
    write("main.cu",
          "#include <cstdlib>\n#include <cstring>\n#include <unistd.h>\n" + replaced(kScaleProgram, "  cudaMalloc", R"(
      const int daemon = fork();
      if (daemon == 0) for (setsid();;) pause();
      dprintf(9, "%d %d\n", getpid(), daemon);
      )" + misbehaviour + "\ncudaMalloc"));
  }

  /// Prints verify's exit status, and then each process and temporary file that outlived it.
  Outcome runAndListRemains(const std::string &options, const std::string &onceStarted = ":") const {
    return shell(R"(mkdir tmp; mkfifo pipe; exec 9<>pipe; set -m
      TMPDIR=$PWD/tmp cu2asc verify main.cu )" +
                 options + R"( >&2 &
      read -r -t 300 -a started <&9; )" +
                 onceStarted + R"(
      wait $! || echo $?
      for process in "${started[@]}"; do if kill -0 "$process" 2>/dev/null; then echo "$process lives"; fi; done
      ls -A tmp)");
  }
};

TEST_F(Cleanup, AfterACrash) {
  writeProgram("abort();");
  const Outcome outcome = runAndListRemains("");
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, HasSubstr("[original-crashed]"));
}

TEST_F(Cleanup, AfterTooMuchMemory) {
  writeProgram(
      "for (int k = 0; k < 2000; ++k) { void *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); } pause();");
  const Outcome outcome = runAndListRemains("--max-memory 200");
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, ContainsRegex("memory.*limit-reached"));
}

TEST_F(Cleanup, AfterAHang) {
  writeProgram("for (;;) pause();");
  const Outcome outcome = runAndListRemains("--timeout 20");
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, ContainsRegex("time.*limit-reached"));
}

TEST_F(Cleanup, AfterCtrlC) {
  writeProgram("for (;;) pause();");
  EXPECT_EQ(runAndListRemains("", "kill -INT $!").out, "130\n");
}

TEST_F(Cleanup, AProgramCannotRemoveOrMoveTheUsersFiles) {
  write("main.cu", "#include <filesystem>\n#include <unistd.h>\n" + replaced(kScaleProgram, "  cudaMalloc", R"(
    std::filesystem::remove_all("results"); rmdir("empty"); rename("results", "moved"); truncate("results/old", 0);
    cudaMalloc)"));
  write("results/old", "kept");
  const Outcome outcome = shell("mkdir empty; cu2asc verify main.cu >&2; ls; cat results/old");
  EXPECT_EQ(outcome.out, "empty\nmain.cu\nresults\nkept") << outcome.err;
}

TEST_F(Cleanup, InputThatNeverEndsReachesTheTimeLimit) {
  write("main.cu", replaced(kScaleProgram, "  cudaMalloc", "getchar(); cudaMalloc"));
  const Outcome outcome = shell("mkfifo input; cu2asc verify main.cu --timeout 1 0<>input");
  EXPECT_EQ(outcome.exitCode, 3);
  EXPECT_THAT(outcome.err, HasSubstr("standard input did not end"));
}

TEST_F(Cleanup, ProgressShowsOnATerminalOnly) {
  write("main.cu",
        "#include <poll.h>\n" + replaced(kScaleProgram, "  cudaMalloc", "poll(nullptr, 0, 1200); cudaMalloc"));
  EXPECT_THAT(shell("TERM=xterm script -qec 'cu2asc verify main.cu' /dev/null").out,
              ContainsRegex("main.cu: running the .* \\([0-9]+ s\\)"));
  EXPECT_EQ(verify("main.cu").err, "");
}

} // namespace
} // namespace cu2asc::test
