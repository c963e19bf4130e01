#include "threads/Fibers.h"

#include "core/Faults.h"

#include <sys/mman.h>

namespace cu2asc::sim {
namespace {

auto &idle = *new std::vector<Fiber *>;

struct LastingStack {
  boost::context::stack_context stack;

  boost::context::stack_context allocate() const { return stack; }
  void deallocate(boost::context::stack_context &) const {}
};

} // namespace

Fiber::Fiber() {
  // With a guard page each, the process would run out of mappings.
  void *memory = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) fail("simulator-limit", "the host is out of memory");
  madvise(memory, kStackBytes, MADV_NOHUGEPAGE);
  bottom_ = reinterpret_cast<uintptr_t>(memory);
  // Tops at the same offset would all fall into the same sets of the host's cache.
  static size_t made = 0;
  LastingStack stack;
  stack.stack.size = kStackBytes - made++ % 251 * 256;
  stack.stack.sp = static_cast<std::byte *>(memory) + stack.stack.size;
  own_ = {std::allocator_arg, stack, [this](boost::context::fiber &&caller) -> boost::context::fiber {
            for (caller_ = std::move(caller);; suspend()) {
              work_(*this);
              idle.push_back(this);
            }
          }};
}

Fiber *Fiber::take(void (*work)(Fiber &)) {
  if (idle.empty()) idle.push_back(new Fiber);
  Fiber *fiber = idle.back();
  idle.pop_back();
  fiber->work_ = work;
  return fiber;
}

} // namespace cu2asc::sim
