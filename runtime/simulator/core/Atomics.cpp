#include "core/Atomics.h"

#include "core/Numbers.h"

namespace cu2asc::sim {
namespace {

/// The busiest places stay in the table, and the others do not matter.
struct Queues {
  static constexpr int kBits = 14;

  struct Entry {
    uintptr_t place;
    uint32_t length;
  };

  std::vector<Entry> entries;
  double longestNanoseconds = 0;
};

Queues &queues = *new Queues;

template <class T> T updated(AtomicOperation operation, T old, T value) {
  using enum AtomicOperation;
  switch (operation) {
  case Add: return static_cast<T>(widen(old) + widen(value));
  case Sub: return static_cast<T>(widen(old) - widen(value));
  case Min: return static_cast<T>(minimum(widen(old), widen(value)));
  case Max: return static_cast<T>(maximum(widen(old), widen(value)));
  default: break;
  }
  if constexpr (std::is_integral_v<T>) {
    switch (operation) {
    case And: return old & value;
    case Or: return old | value;
    case Xor: return old ^ value;
    case Increment: return old >= value ? 0 : old + 1;
    case Decrement: return old == 0 || old > value ? value : old - 1;
    default: break;
    }
  }
  return value;
}

} // namespace

AtomicResult applyAtomic(const AtomicCall &call, std::byte *memory) {
  const auto apply = [&]<class T>(T) {
    const T old = loadAs<T>(memory);
    if (call.operation == AtomicOperation::Swap && bitsOf(old) != call.expected)
      return AtomicResult{bitsOf(old), false};
    const T result = updated(call.operation, old, fromBits<T>(call.value));
    std::memcpy(memory, &result, sizeof result);
    return AtomicResult{bitsOf(old), bitsOf(result) != bitsOf(old)};
  };
  return call.type == DataType::UInt64 ? apply(uint64_t{}) : withType(call.type, apply);
}

void requireUpdatable(const Region &region, uintptr_t address, uint64_t bytes) {
  if (address % bytes != 0)
    fail("misaligned", text("an atomic updates ", bytes, " bytes at ", region.describe(address)), {region.madeNote()});
  if (address >= region.blankFrom)
    fail("never-written", "an atomic updates " + region.describe(address) + " that was never written",
         {region.madeNote()});
}

void noteContention(uintptr_t address, bool givesResult) {
  queues.entries.resize(1 << Queues::kBits);
  const uintptr_t place = givesResult ? address | 127 : address;
  Queues::Entry &entry = queues.entries[place * 0x9E3779B97F4A7C15 >> (64 - Queues::kBits)];
  if (entry.place != place && entry.length > 1) {
    --entry.length;
    return;
  }
  entry = {place, entry.place == place ? entry.length + 1 : 1};
  const double each = givesResult ? target().returningAtomicNanoseconds : target().plainAtomicNanoseconds;
  queues.longestNanoseconds = std::max(queues.longestNanoseconds, entry.length * each);
}

double contentionMicroseconds() { return queues.longestNanoseconds / 1000; }

void resetContention() {
  queues.entries.clear();
  queues.longestNanoseconds = 0;
}

} // namespace cu2asc::sim
