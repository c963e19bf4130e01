/// The program's device code, and what it asks of the host: printing and stopping at a fault.
#pragma once

#include "runtime/reference/Abi.h"
#include "runtime/reference/Description.h"

#include <span>

namespace cu2asc::reference {

const Description &description();

world::Place placeOf(Site site, std::string note = {});

/// Stops the program, naming the running thread. `others` are further places to show.
[[noreturn]] void failAt(Site site, const char *id, const std::string &message, std::vector<world::Place> others = {});

/// Such as "write of 4 bytes".
std::string describeAccess(Access access, std::size_t bytes);

/// Writes out what kernels have printed. A GPU does so only when the host waits.
void flushDeviceOutput();

/// Zeroed address space that takes memory only where it is touched.
class Mapping {
public:
  explicit Mapping(std::size_t bytes);
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping();

  template <class T = std::byte> T *data() const { return static_cast<T *>(start_); }
  std::size_t size() const { return bytes_; }
  bool contains(const void *address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start_) < bytes_;
  }

private:
  void *start_;
  std::size_t bytes_;
};

} // namespace cu2asc::reference
