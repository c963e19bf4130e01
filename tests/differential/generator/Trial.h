/// Puts generated kernels through `cu2asc verify`, and cuts a failing one down.
#pragma once

#include "tests/differential/generator/Generator.h"

#include <functional>
#include <map>
#include <optional>

namespace cu2asc::differential {

struct Failure {
  size_t index;       ///< Of a kernel that fails.
  std::string kind;   ///< The exit code and the first error's id: what shrinking must keep.
  std::string output; ///< What the tool said.
};

/// Runs kernels as one program. Nothing if all pass.
using Trial = std::function<std::optional<Failure>(std::span<const Kernel>)>;

/// How many passing kernels took each rung.
using Rungs = std::map<std::string, int>;

/// Has later trials build the simulator's side without optimisation, which takes a third of the time.
void skipOptimization();

/// A trial by `cu2asc verify --lowering=LOWERING --target=TARGET`.
std::optional<Failure> verify(std::span<const Kernel> kernels, const std::string &lowering, Rungs *rungs = nullptr,
                              const std::string &target = "a2");

/// The smallest kernel found that still fails in the given kind of way.
Kernel shrink(Kernel kernel, const std::string &kind, const Trial &trial);

} // namespace cu2asc::differential
