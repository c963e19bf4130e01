/// A `main` that calls a case's function, and the input that tells it with what. One build serves every size.
#pragma once

#include "translator/cases/Signature.h"
#include "translator/frontend/Spelling.h"

namespace cu2asc::cases {

/// Renames a `main` that the program has of its own.
inline const std::string kHiddenMain = std::string("main=") + kOwnMain;

/// CUDA source that includes the function's translation unit, and so takes its place in the program.
std::string harnessSource(const Case &given, const Signature &signature);

struct Buffer {
  std::string name;
  std::string bytes;
  bool isOnHost = false;
  std::optional<std::string> expected;
  std::filesystem::path expectedFile;
  std::size_t realBytes = 0; ///< 4 or 8 if it holds only floats or only doubles.
};

struct Call {
  std::array<std::uint64_t, 3> grid{1, 1, 1}, block{1, 1, 1};
  std::uint64_t sharedBytes = 0;
  std::vector<Buffer> buffers; ///< The harness ends by copying back, in order, each that is on the device.
  struct Argument {
    std::string bytes;
    std::map<std::size_t, std::size_t> bufferAt; ///< By the offset of the pointer.
  };
  std::vector<Argument> arguments;
};

/// Works out the formulas and fills the buffers. Throws `BadCase`.
Call makeCall(const Case &given, const Signature &signature, const Sizes &sizes);

/// What the harness reads from its standard input.
std::string encode(const Call &call);

} // namespace cu2asc::cases
