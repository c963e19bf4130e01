#include "runtime/cuda/ClangArguments.h"

#include "common/Resources.h"
#include "runtime/cuda/Libraries.h"

#include <clang/Driver/Driver.h>

namespace cu2asc::cuda {
namespace {

std::vector<std::string> languageArguments(const Program &program, Side side) {
  if (side == Side::PlainC) return {"-x", "c"};
  if (side == Side::PlainCpp) return {"-x", "c++", "-std=gnu++17"};
  return {"-x", "cuda", "-std=gnu++17", side == Side::Host ? "--cuda-host-only" : "--cuda-device-only",
          "--cuda-gpu-arch=" + program.cudaArch, "-nocudainc", "-nocudalib",
          // A toolkit on this machine must not be found, and the launch hook changes with the version.
          "--cuda-path=/nonexistent", "-Xclang", "-target-sdk-version=12.0", "-D__CUDACC__",
          "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0",
          "-D__CUDACC_EXTENDED_LAMBDA__", "-D__CUDACC_RELAXED_CONSTEXPR__", "-D__NVCC__", "-include",
          sharePath("runtime/cuda/include/cuda_runtime.h").string()};
}

} // namespace

std::vector<std::string> torchArguments(const Program &program) {
  std::vector<std::string> arguments = {"-std=gnu++" + std::to_string(program.torch->standard),
                                        "-DTORCH_API_INCLUDE_EXTENSION_H"};
  for (const std::filesystem::path &folder : program.torch->includeFolders)
    arguments.insert(arguments.end(), {"-isystem", folder.string()});
  return arguments;
}

std::vector<std::string> clangArguments(const Program &program, Side side) {
  std::vector<std::string> arguments = languageArguments(program, side);
  // nvcc and GCC accept what these make errors.
  arguments.insert(arguments.end(), {"-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal"});
  arguments.push_back("-resource-dir=" +
                      clang::driver::Driver::GetResourcesPath(std::filesystem::canonical(llvmTool("clang")).string()));
  for (const std::filesystem::path &folder : program.includeFolders) arguments.push_back("-I" + folder.string());
  arguments.push_back("-I" + libraryFolder().string());
  arguments.insert(arguments.end(), {"-isystem", sharePath("runtime/cuda/include").string()});
  if (program.torch && side != Side::PlainC) {
    arguments.insert(arguments.end(),
                     {"-isystem", sharePath("runtime/cuda/torch").string(), "-DTORCH_EXTENSION_NAME=extension"});
    llvm::append_range(arguments, torchArguments(program));
    // As PyTorch's own build of an extension does, since these would make at::Half's operators ambiguous.
    if (side != Side::PlainCpp)
      arguments.insert(arguments.end(), {"-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
                                         "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__"});
  }
  for (const std::string &definition : program.definitions) arguments.push_back("-D" + definition);
  for (const std::string &name : program.undefinitions) arguments.push_back("-U" + name);
  return arguments;
}

} // namespace cu2asc::cuda
