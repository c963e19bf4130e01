/// Part of every module that `cu2asc module` builds. From its import on, each new CPU tensor is also memory of the
/// simulated device, with its exact bounds.
#include <c10/core/CPUAllocator.h>
#include <mutex>
#include <unordered_map>

extern "C" void cu2asc_lend_memory(void *start, size_t bytes);
extern "C" void cu2asc_reclaim_memory(void *start);

namespace {

/// Wraps the allocator before it, which may be another module's.
class LendingAllocator final : public c10::Allocator {
public:
  LendingAllocator() : inner_(c10::GetCPUAllocator()) { c10::SetCPUAllocator(this, UINT8_MAX); }

  c10::DataPtr allocate(size_t bytes) override {
    c10::DataPtr memory = inner_->allocate(bytes);
    void *const start = memory.get();
    if (start == nullptr) return memory;
    cu2asc_lend_memory(start, bytes);
    const std::scoped_lock lock(mutex_);
    lent_[start] = std::move(memory);
    return {start, start, &release, c10::kCPU};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &release; }
  void copy_data(void *to, const void *from, size_t bytes) const override { default_copy_data(to, from, bytes); }

private:
  static void release(void *start);

  c10::DataPtr take(void *start) {
    const std::scoped_lock lock(mutex_);
    auto entry = lent_.extract(start);
    return entry ? std::move(entry.mapped()) : c10::DataPtr();
  }

  c10::Allocator *inner_;
  std::mutex mutex_;
  std::unordered_map<void *, c10::DataPtr> lent_;
};

/// Never destroyed, since tensors may outlive the module's static objects.
LendingAllocator &allocator = *new LendingAllocator;

void LendingAllocator::release(void *start) {
  if (const c10::DataPtr memory = allocator.take(start)) cu2asc_reclaim_memory(start);
}

} // namespace
