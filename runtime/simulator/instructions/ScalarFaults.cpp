/// The reports of the checks that the compiler driver adds to scalar code.
#include "core/Faults.h"

namespace cu2asc::sim {

extern "C" {

void cu2asc_device_bad_division(uint32_t byZero) {
  fail("bad-division",
       byZero ? "scalar code divides an integer by zero" : "scalar code divides the lowest integer by -1");
}

void cu2asc_device_outside_variable(int64_t offset, uint64_t bytes, uint64_t size) {
  if (bytes != 0)
    fail("stack-out-of-bounds",
         text("scalar code uses ", bytes, " bytes at byte ", offset, " of a ", size, "-byte variable"));
}

// A translation reads a variable without a value wherever its CUDA original does.
void cu2asc_device_unset_element(uint64_t offset, uint64_t size) {
  if (!options().hasOriginal)
    fail("never-written",
         text("scalar code reads byte ", offset, " of a ", size, "-byte array on the stack, which was never written"));
}

void cu2asc_device_unset_member(const char *name) {
  fail("never-written", text("scalar code reads the member '", name, "', which nothing assigns"));
}
}

} // namespace cu2asc::sim
