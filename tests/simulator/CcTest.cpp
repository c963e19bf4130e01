/// What `cu2asc cc` builds, and the ways of launching a kernel.
#include "common/Resources.h"
#include "tests/harness/Tool.h"

#include <set>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;

constexpr const char *kKernel = R"(
  #include "kernel_operator.h"
  struct Step { int8_t sign; int64_t amount; };
  extern "C" __global__ __vector__ void advance(GM_ADDR value, int16_t times, Step step) {
    *(__gm__ int64_t *)value += times * step.sign * step.amount;
  }
  void advanceOnce(void *value) { advance<<<1>>>((uint8_t *)value, 1, Step{1, 42}); })";

std::string hostProgram(const std::string &statements) {
  return R"(
    #include "acl/acl.h"
    #include <cstdio>
    void advanceOnce(void *value);
    int main(int, char **argv) {
      int64_t *value;
      aclrtSetDevice(0);
      aclrtMemAllocManaged((void **)&value, 8, ACL_RT_MEM_ATTACH_GLOBAL);
      *value = 0;
      )" +
         statements + R"(
      aclrtSynchronizeDevice();
      std::printf("%ld", *value);
    })";
}

void compile(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "cc");
  const Outcome outcome = runTool(arguments);
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
}

TEST(SimulatorCc, BuildsObjectsAndLibrariesForDebugging) {
  const ScratchFolder folder;
  compile({"--npu-arch=dav-2201", "-O0", "-g", "-c", writeSource(folder, "kernel.asc", kKernel), "-o",
           folder / "kernel.o"});
  compile({"-shared", "-fPIC", folder / "kernel.o", "-o", folder / "libkernel.so", "-lascendcl"});
  compile({writeSource(folder, "main.cpp", hostProgram("advanceOnce(value);")), folder / "libkernel.so", "-o",
           folder / "main"});
  EXPECT_EQ(runProgram({folder / "main"}).out, "42");
  EXPECT_THAT(runProgram({llvmTool("llvm-dwarfdump"), "--name=times", folder / "libkernel.so"}).out,
              HasSubstr("DW_TAG_formal_parameter"));
}

TEST(SimulatorCc, BuildsAKernelBinaryThatLoadsByName) {
  const ScratchFolder folder;
  compile({"--cce-aicore-only", "-c", writeSource(folder, "kernel.asc", kKernel), "-o", folder / "kernel.o"});
  compile(
      {"-o", folder / "main", writeSource(folder, "main.cpp", "#include <fstream>\n#include <sstream>" + hostProgram(R"(
    aclrtBinHandle binary;
    std::ostringstream file;
    file << std::ifstream(argv[1]).rdbuf();
    const std::string bytes = file.str();
    const aclrtBinary contents = aclrtCreateBinary(bytes.data(), bytes.size());
    if (aclrtBinaryLoad(contents, &binary) != ACL_SUCCESS || aclrtDestroyBinary(contents) != ACL_SUCCESS) return 5;
    aclrtFuncHandle kernel;
    if (aclrtBinaryLoadFromFile("missing.o", nullptr, &binary) != ACL_ERROR_INVALID_FILE) return 1;
    if (aclrtBinaryLoadFromFile(argv[1], nullptr, &binary) != ACL_SUCCESS) return 2;
    if (aclrtBinaryGetFunction(binary, "retreat", &kernel) != ACL_ERROR_RT_KERNEL_LOOKUP) return 3;
    if (aclrtBinaryGetFunction(binary, "advance", &kernel) != ACL_SUCCESS) return 4;
    struct { int64_t *value; int16_t times; struct { int8_t sign; int64_t amount; } step; } packed{value, 3, {-1, 5}};
    void *array[] = {&packed.value, &packed.times, &packed.step};
    aclrtLaunchKernelWithArgsArray(kernel, 1, nullptr, nullptr, array);
    aclrtLaunchKernelWithHostArgs(kernel, 1, nullptr, nullptr, &packed, sizeof packed, nullptr, 0);
    aclrtArgsHandle list;
    aclrtParamHandle parameter;
    aclrtKernelArgsInit(kernel, &list);
    aclrtKernelArgsAppend(list, array[0], 8, &parameter);
    aclrtKernelArgsAppend(list, array[1], 2, &parameter);
    aclrtKernelArgsAppend(list, array[2], 16, &parameter);
    aclrtKernelArgsFinalize(list);
    aclrtLaunchKernelWithConfig(kernel, 1, nullptr, nullptr, list, nullptr);)"))});
  const Outcome outcome = runProgram({folder / "main", folder / "kernel.o"});
  EXPECT_EQ(outcome.out, "-45") << outcome.exitCode << outcome.err;
}

TEST(SimulatorCc, LaunchesAKernelByItsAddress) {
  const ScratchFolder folder;
  const Outcome outcome = runTool({"run", writeSource(folder, "main.asc", kKernel + hostProgram(R"(
    int16_t times = 2;
    Step step{1, 4};
    void *array[] = {&value, &times, &step};
    aclrtLaunchKernelWithArgsArray((void *)advance, 1, nullptr, nullptr, array);)"))});
  EXPECT_EQ(outcome.out, "8") << outcome.err;
}

TEST(SimulatorCc, StandsInForTheVendorsCMakePackage) {
  const ScratchFolder folder;
  writeSource(folder, "main.asc", kKernel + hostProgram("advanceOnce(value);"));
  writeSource(folder, "CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    find_package(ASC REQUIRED)
    project(demo LANGUAGES ASC)
    add_executable(demo main.asc))");
  const std::string package = sharePath("runtime/simulator/cmake"), build = folder / "build";
  runProgram({"/usr/bin/env", "cmake", "-G", "Ninja", "-S", folder.path(), "-B", build, "-DASC_DIR=" + package});
  const Outcome built = runProgram({"/usr/bin/env", "cmake", "--build", build});
  ASSERT_EQ(built.exitCode, 0) << built.out << built.err;
  EXPECT_EQ(runProgram({build + "/demo"}).out, "42");
}

TEST(SimulatorCc, RunsOlderTilingCodeWithAndWithoutTwinDebugging) {
  const ScratchFolder folder;
  const std::string source = writeSource(folder, "tiling.asc", R"(
    #include "tikicpulib.h"
    struct Tiling { uint32_t length, tiles; };
    #ifdef __CCE_KT_TEST__
    #define __aicore__
    #else
    #define __aicore__ [aicore]
    #endif
    inline __aicore__ Tiling load(GM_ADDR tiling) {
    #ifdef __CCE_KT_TEST__
      __ubuf__ Tiling *local = reinterpret_cast<__ubuf__ Tiling *>((__ubuf__ uint8_t *)tiling);
    #else
      __ubuf__ Tiling *local = (__ubuf__ Tiling *)get_imm(0);
      copy_gm_to_ubuf((__ubuf__ uint8_t *)local, tiling, 0, 1, 1, 0, 0);
      pipe_barrier(PIPE_ALL);
    #endif
      return {local->length, local->tiles};
    }
    extern "C" __global__ __aicore__ void show(GM_ADDR tiling) {
      Tiling loaded = load(tiling);
    #ifdef __CCE_KT_TEST__
      memcpy(&loaded, tiling, sizeof loaded);
    #endif
      if (!TILING_KEY_IS(3)) return;
      // With no flag since the scalar reads, as in the vendor's samples.
      AscendC::TPipe pipe;
      AscendC::TBuf<> buffer;
      AscendC::GlobalTensor<uint8_t> bytes;
      pipe.InitBuffer(buffer, 32);
      bytes.SetGlobalBuffer(tiling);
      AscendC::DataCopy(buffer.Get<uint8_t>(), bytes, 32);
      AscendC::printf("%u in %u\n", loaded.length, loaded.tiles);
    }
    int main() {
      auto *tiling = (Tiling *)AscendC::GmAlloc(sizeof(Tiling));
      *tiling = {100, 7};
      AscendC::SetKernelMode(KernelMode::AIV_MODE);
      ICPU_SET_TILING_KEY(3);
      ICPU_RUN_KF(show, 2, (uint8_t *)tiling);
      AscendC::GmFree(tiling);
    })");
  for (const char *definition : {"-DUNUSED", "-D__CCE_KT_TEST__"}) {
    const Outcome outcome = runTool({"run", definition, source});
    EXPECT_EQ(outcome.out, "[AIV Block 0/2] 100 in 7\n[AIV Block 1/2] 100 in 7\n") << outcome.err;
  }
}

TEST(SimulatorCc, RefusesBadInput) {
  const ScratchFolder folder;
  const std::string broken = writeSource(folder, "broken.asc", "\nint main() { return missing; }");
  const auto expectRefusal = [](const std::vector<std::string> &arguments, const std::string &message) {
    const Outcome outcome = runTool(arguments);
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  };
  expectRefusal({"cc"}, "no input files");
  expectRefusal({"cc", folder / "absent.asc"}, "there is no file");
  expectRefusal({"cc", broken, "-o"}, "-o needs a value");
  expectRefusal({"cc", broken, "--npu-arch=dav-2002"}, "only --npu-arch=dav-2201");
  expectRefusal({"cc", broken, "-o", folder / "out"}, "broken.asc:2:21: error: use of undeclared identifier 'missing'");
  expectRefusal({"cc", "-c", broken, "-o", broken}, "would overwrite");
  EXPECT_TRUE(readFile(broken));
}

TEST(SimulatorTrace, HasATrackForEachPipe) {
  const ScratchFolder folder;
  const std::string trace = folder / "trace.json";
  ASSERT_EQ(runTool({"run", "--trace", trace, sourcePath("tests/programs/faults/hang.asc")}).exitCode, 0);
  const nlohmann::json timeline = nlohmann::json::parse(*readFile(trace));
  std::set<std::string> tracks;
  std::map<std::string, int> slices;
  for (const nlohmann::json &event : timeline.at("traceEvents")) {
    if (event.at("name") == "thread_name") tracks.insert(event.at("args").at("name").get<std::string>());
    if (event.at("ph") == "X" && event.at("dur") > 0) ++slices[event.at("name")];
  }
  EXPECT_THAT(tracks, testing::ElementsAre("MTE2", "MTE3", "S", "V"));
  EXPECT_EQ(slices["rectify"], 1);
  EXPECT_EQ(slices["Relu"], 6);
  EXPECT_EQ(slices["DataCopy"], 12);
}

} // namespace
} // namespace cu2asc::test
