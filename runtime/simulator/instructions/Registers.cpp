/// A `__simd_vf__` function, which is one instruction of pipe V, and the register calls in it.
#include "ascendc/registers.h"

#include "core/Core.h"
#include "core/Numbers.h"

namespace cu2asc::sim {
namespace {

std::optional<Instruction> &function = *new std::optional<Instruction>;
uint64_t scalarCyclesBefore = 0;

Instruction &runningFunction() {
  if (!function) fail("device-language", "vector registers exist only in a __simd_vf__ function");
  return *function;
}

Local memoryAt(uintptr_t pointer, uint32_t alignment) {
  const Local rest = pointedAt(pointer, DataType::UInt8);
  runningFunction().require(rest, Hardware::UB, alignment);
  return rest;
}

template <class T, class V = decltype(widen(T{}))> V compute(Operation operation, V a, V b) {
  switch (operation) {
  case Operation::Add: return a + b;
  case Operation::Sub: return a - b;
  case Operation::Mul: return a * b;
  case Operation::Max: return maximum(a, b);
  case Operation::Min: return minimum(a, b);
  case Operation::Relu: return maximum(a, V{0});
  default: break;
  }
  if constexpr (kIsFloating<T>) {
    switch (operation) {
    case Operation::Div: return a / b;
    case Operation::Abs: return std::abs(a);
    case Operation::Exp: return std::exp(a);
    case Operation::Ln: return std::log(a);
    case Operation::Sqrt: return std::sqrt(a);
    default: break;
    }
  } else {
    switch (operation) {
    // Programs divide by zero and then select another value, so it cannot be a fault.
    case Operation::Div: return b == 0 ? V(-1) : std::is_signed_v<V> && b == V(-1) ? V(0 - a) : V(a / b);
    case Operation::Abs: return a < 0 ? 0 - a : a;
    case Operation::And: return a & b;
    case Operation::Or: return a | b;
    default: break;
    }
  }
  fail("unsupported-type", text("a register's ", nameOf(operation), " does not take this type"));
}

template <class V> bool compare(AscendC::CMPMODE mode, V a, V b) {
  return std::array{a<b, a> b, a == b, a <= b, a >= b, a != b}[static_cast<size_t>(mode)];
}

template <class T> auto laneOf(const Register &source, uint32_t at) { return widen(loadAs<T>(source.bytes + at)); }

double costOf(Operation operation, DataType type) {
  const RegisterCosts &costs = target().registers;
  if (operation == Operation::Div && type < DataType::Half) return costs.integerDivide;
  const bool isSlow = operation == Operation::Div || (operation >= Operation::Exp && operation <= Operation::Sqrt);
  return isSlow ? costs.floatDivide : costs.operation;
}

} // namespace

void loadRegister(Register &to, uintptr_t pointer, bool isAligned) noexcept {
  // The last load of a loop may run past the data, as long as a mask leaves those lanes out.
  const Local rest = memoryAt(pointer, isAligned ? kBlock : 1);
  const Span span = runningFunction().read(rest, 0, std::clamp(rest.bytes, 1U, kRegisterBytes));
  std::memset(to.undefined, 0xFF, kRegisterBytes);
  std::memcpy(to.bytes, span.data(), span.bytes);
  std::memcpy(to.undefined, &span.memory->undefined[span.address], span.bytes);
}

void storeRegister(uintptr_t pointer, const Register &from, DataType type, const Predicate *mask,
                   bool isAligned) noexcept {
  const uint32_t size = bytesIn(type);
  const Local rest = memoryAt(pointer, isAligned ? kBlock : size);
  for (uint32_t start = 0, end = 0; start < kRegisterBytes; start = end += size) {
    while (end < kRegisterBytes && (mask == nullptr || mask->isSet[end])) end += size;
    if (end == start) continue;
    const Span span = runningFunction().write(rest, start, end - start);
    std::memcpy(span.data(), from.bytes + start, span.bytes);
    span.define();
    if (std::all_of(from.undefined + start, from.undefined + end, std::logical_not())) continue;
    std::memcpy(span.undefined(), from.undefined + start, span.bytes);
    span.setOrigin({Origin::Computed, false, currentSite()});
  }
}

void fillRegister(Register &to, DataType type, uint64_t value) noexcept {
  runningFunction().take(target().registers.operation);
  to = {};
  for (uint32_t at = 0; at < kRegisterBytes; at += bytesIn(type)) std::memcpy(to.bytes + at, &value, bytesIn(type));
}

void computeRegister(Operation operation, DataType type, Register &to, const Register &a, const Register *b,
                     const Predicate &mask) noexcept {
  runningFunction().take(costOf(operation, type));
  const Register &other = b != nullptr ? *b : a;
  Register result{};
  withType(type, [&]<class T>(T) {
    for (uint32_t at = 0; at < kRegisterBytes; at += sizeof(T)) {
      if (!mask.isSet[at]) continue;
      const auto value = static_cast<T>(compute<T>(operation, laneOf<T>(a, at), laneOf<T>(other, at)));
      std::memcpy(result.bytes + at, &value, sizeof value);
      std::memset(result.undefined + at, a.undefined[at] | other.undefined[at], sizeof value);
    }
  });
  to = result;
}

void compareRegisters(AscendC::CMPMODE mode, DataType type, Predicate &to, const Register &a, const Register &b,
                      const Predicate &mask) noexcept {
  runningFunction().take(target().registers.operation);
  Predicate result{};
  withType(type, [&]<class T>(T) {
    for (uint32_t at = 0; at < kRegisterBytes; at += sizeof(T))
      result.isSet[at] = mask.isSet[at] && compare(mode, laneOf<T>(a, at), laneOf<T>(b, at));
  });
  to = result;
}

void selectRegisters(DataType type, Register &to, const Register &a, const Register &b,
                     const Predicate &mask) noexcept {
  runningFunction().take(target().registers.operation);
  const uint32_t firstOfLane = ~(bytesIn(type) - 1);
  for (uint32_t at = 0; at < kRegisterBytes; ++at) {
    const Register &chosen = mask.isSet[at & firstOfLane] ? a : b;
    to.bytes[at] = chosen.bytes[at];
    to.undefined[at] = chosen.undefined[at];
  }
}

void combinePredicates(Operation operation, Predicate &to, const Predicate &a, const Predicate &b,
                       const Predicate &mask) noexcept {
  runningFunction().take(target().registers.operation);
  for (uint32_t at = 0; at < kRegisterBytes; ++at)
    to.isSet[at] =
        mask.isSet[at] & (operation == Operation::And ? a.isSet[at] & b.isSet[at] : a.isSet[at] | b.isSet[at]);
}

void takeLanes(Predicate &to, uint32_t laneBytes, uint32_t &remaining) noexcept {
  runningFunction().take(target().registers.operation);
  const uint32_t taken = std::min(remaining, kRegisterBytes / laneBytes);
  to = {};
  for (uint32_t lane = 0; lane < taken; ++lane) to.isSet[lane * laneBytes] = true;
  remaining -= taken;
}

// The compiler driver puts these round the function's body. Its loops and addresses cost the scalar unit nothing.
extern "C" {

void cu2asc_device_start_registers() {
  if (function || !runsOn(AscendC::AIV, "a __simd_vf__ function"))
    fail("device-language", "only the scalar code of a vector core can call a __simd_vf__ function");
  core().pipes.order(kPipeV, kPipeV);
  function.emplace(kPipeV, "registers").take(target().registers.start);
  scalarCyclesBefore = cu2asc_scalar_cycles;
}

void cu2asc_device_end_registers() {
  cu2asc_scalar_cycles = scalarCyclesBefore;
  function.reset();
  core().pipes.order(kPipeV, kPipeV);
}
}

} // namespace cu2asc::sim
