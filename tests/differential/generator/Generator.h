/// Seeded random CUDA kernels. They are defined and race-free, so any difference in their results is a bug of ours.
#pragma once

#include "tests/differential/generator/Code.h"

#include <cstdint>
#include <span>

namespace cu2asc::differential {

/// A kernel, the device functions that it calls, and a host function that runs it and prints a hash of its results.
struct Kernel {
  uint64_t seed;
  Code code; ///< Has `KERNEL` for the kernel's name.
};

Kernel generateKernel(uint64_t seed);

/// The name that a program gives to its kernel at `index`.
std::string kernelName(size_t index);

/// A whole program that runs the kernels in order.
std::string programOf(std::span<const Kernel> kernels);

} // namespace cu2asc::differential
