/// The two steps of a build for the simulator, for callers that need them apart.
#pragma once

#include "common/Diagnostic.h"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cu2asc::simulator {

struct CompileOptions {
  std::vector<std::string> flags; ///< For Clang: -I, -D, -O, -g, -std and the like.
  std::string target = "a2";      ///< A file of `rules/targets/`.
  bool isPureSimt = false;        ///< `--enable-simt`: each kernel is the code of one thread.
  bool flushesSubnormals = true;  ///< `--cce-ftz`, on a chip with threads.
  bool autoSync = false;          ///< Assume the waits that the vendor's `--cce-auto-sync` inserts.
  bool exportKernels = false;     ///< Let `aclrtBinaryGetFunction` find the kernels by name.
  std::function<bool(const std::string &path)> isLeftAlone; ///< Picks headers that hold no Ascend C.
  std::function<std::string(std::string)> adapt;            ///< Edits each other file as it is read.
};

/// Compiles one `.asc`, C++ or C file. Returns false after adding an error.
bool compile(const std::filesystem::path &source, const std::filesystem::path &object, const CompileOptions &options,
             Diagnostics &diagnostics);

/// Links objects, libraries and linker flags with the simulator. Returns false after adding an error.
bool link(const std::vector<std::string> &inputs, const std::filesystem::path &output, Diagnostics &diagnostics);

} // namespace cu2asc::simulator
