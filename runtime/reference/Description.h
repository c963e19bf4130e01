/// What the driver tells the run-time library about a program's device code. It travels inside the program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cu2asc::reference {

/// How the host side names something on the device, and where `cu2ascAddresses` has it.
struct Symbol {
  std::string unit; ///< The number of its source file.
  std::string mangled;
  std::string name;
  std::size_t address = 0;
};

/// A pointer that is, or lies within, a kernel's parameter.
struct PointerField {
  std::size_t offset = 0;
  std::string name;
  std::string layout; ///< Of what it points to, as in `world::View`.
};

struct Parameter {
  std::size_t bytes = 0;
  std::vector<PointerField> pointers;
};

struct KernelDescription {
  Symbol symbol;
  std::vector<Parameter> parameters;
  std::vector<std::size_t> sharedVariables; ///< Indexes into `Description::sharedVariables`.
  unsigned maxThreads = 1024;
  bool needsFibers = false;    ///< Its threads wait for each other.
  bool spansBlocks = false;    ///< It has a grid-wide barrier.
  bool needsOneWorker = false; ///< The order of its blocks shows, so they must not run side by side.
  bool ordersByItself = false; ///< It has fences or locks, which the race check does not follow.
};

struct VariableDescription {
  Symbol symbol;
  std::size_t bytes = 0;
  std::string layout;
  /// If so, the entry of `cu2ascAddresses` after its own is the pointer that device code reaches it through.
  bool managed = false;
};

struct SharedVariable {
  std::string name;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct SiteDescription {
  std::size_t file = 0;
  unsigned line = 0;
  unsigned column = 0;
};

struct Description {
  std::vector<KernelDescription> kernels;
  std::vector<VariableDescription> variables;
  std::vector<SharedVariable> sharedVariables; ///< In order of offset.
  std::size_t dynamicSharedOffset = 0;
  std::vector<std::string> files;
  std::vector<SiteDescription> sites;
};

/// Every shared variable starts at a multiple of this, with at least as much unused space before it.
inline constexpr std::size_t kSharedAlignment = 1024;

std::string encode(const Description &description);
Description decodeDescription(const char *text);

} // namespace cu2asc::reference
