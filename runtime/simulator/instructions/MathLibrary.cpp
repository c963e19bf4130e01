/// The high-level math library. Results are correctly rounded, except where the vendor's formula is known to be worse.
#include "instructions/VectorUnit.h"

#include <map>
#include <numbers>

namespace cu2asc::sim {
namespace {

double digamma(double x) {
  if (x <= 0) return x == std::floor(x) ? NAN : digamma(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * x);
  double shift = 0;
  for (; x < 10; ++x) shift += 1 / x;
  const double r = 1 / (x * x);
  return std::log(x) - 0.5 / x - r * (1.0 / 12 - r * (1.0 / 120 - r / 252)) - shift;
}

/// As the vendor computes it, which loses relative accuracy near 0.
double coarseTanh(double x) {
  const float power = std::exp(2 * std::clamp(static_cast<float>(x), -8.8F, 8.8F));
  return (power - 1) / (power + 1);
}

double gelu(double x) { return x / (1 + std::exp(-1.5957691216 * (x + 0.044715 * x * x * x))); }

/// The vendor's piecewise quadratic in place of the error function.
double quadraticGelu(double x) {
  const double clipped = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * clipped * clipped, x) + 0.5);
}

/// Of the two sources, and of the scalar where a function has all three.
using Formula = double (*)(double, double, double);

Formula formulaOf(std::string_view name) {
#define CU2ASC_FORMULA(Name, value)                                                                                    \
  {#Name, [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return value; }}
  static const std::map<std::string_view, Formula> formulas = {
      CU2ASC_FORMULA(Sin, std::sin(x)),
      CU2ASC_FORMULA(Cos, std::cos(x)),
      CU2ASC_FORMULA(Tan, std::tan(x)),
      CU2ASC_FORMULA(Asin, std::asin(x)),
      CU2ASC_FORMULA(Acos, std::acos(x)),
      CU2ASC_FORMULA(Atan, std::atan(x)),
      CU2ASC_FORMULA(Sinh, std::sinh(x)),
      CU2ASC_FORMULA(Cosh, std::cosh(x)),
      CU2ASC_FORMULA(Tanh, coarseTanh(x)),
      CU2ASC_FORMULA(Asinh, std::asinh(x)),
      CU2ASC_FORMULA(Acosh, std::acosh(x)),
      CU2ASC_FORMULA(Atanh, std::atanh(x)),
      CU2ASC_FORMULA(Erf, std::erf(x)),
      CU2ASC_FORMULA(Erfc, std::erfc(x)),
      CU2ASC_FORMULA(Exp, std::exp(x)),
      CU2ASC_FORMULA(Log, std::log(x)),
      CU2ASC_FORMULA(Log2, std::log2(x)),
      CU2ASC_FORMULA(Log10, std::log10(x)),
      CU2ASC_FORMULA(Floor, std::floor(x)),
      CU2ASC_FORMULA(Ceil, std::ceil(x)),
      CU2ASC_FORMULA(Round, std::nearbyint(x)),
      CU2ASC_FORMULA(Trunc, std::trunc(x)),
      CU2ASC_FORMULA(Frac, x - std::trunc(x)),
      CU2ASC_FORMULA(Sign, (x > 0) - (x < 0)),
      CU2ASC_FORMULA(Lgamma, std::lgamma(x)),
      CU2ASC_FORMULA(Digamma, digamma(x)),
      CU2ASC_FORMULA(Sigmoid, 1 / (1 + std::exp(-x))),
      CU2ASC_FORMULA(Silu, x / (1 + std::exp(-x))),
      CU2ASC_FORMULA(Swish, x / (1 + std::exp(-y * x))),
      CU2ASC_FORMULA(Gelu, gelu(x)),
      CU2ASC_FORMULA(FasterGelu, x / (1 + std::exp(-1.702 * x))),
      CU2ASC_FORMULA(FasterGeluV2, quadraticGelu(x)),
      CU2ASC_FORMULA(GeGLU, x * gelu(y)),
      CU2ASC_FORMULA(SwiGLU, x * y / (1 + std::exp(-z * y))),
      CU2ASC_FORMULA(Power, std::pow(x, y)),
      CU2ASC_FORMULA(Fmod, std::fmod(x, y)),
      CU2ASC_FORMULA(Xor, static_cast<int>(x) ^ static_cast<int>(y)),
      CU2ASC_FORMULA(ClampMin, std::max(x, y)),
      CU2ASC_FORMULA(ClampMax, std::min(x, y)),
  };
#undef CU2ASC_FORMULA
  return formulas.at(name);
}

template <class T> void apply(Formula formula, const Span &result, const Span &a, const Span &b, uint64_t scalar) {
  for (uint32_t at = 0; at < result.bytes; at += sizeof(T)) {
    const auto valueIn = [&](const Span &span) -> double {
      return widen(loadAs<T>(span.memory ? static_cast<void *>(span.data() + at) : &scalar));
    };
    const double exact = formula(valueIn(a), valueIn(b), loadAs<float>(&scalar));
    if constexpr (kIsFloating<T>)
      result.as<T>()[at / sizeof(T)] = static_cast<T>(static_cast<float>(exact));
    else
      result.as<T>()[at / sizeof(T)] =
          static_cast<T>(static_cast<int32_t>(std::clamp<double>(exact, INT32_MIN, INT32_MAX)));
  }
}

void inheritUndefined(const Span &result, const Span &source, uint32_t size) {
  if (source.memory == nullptr || source.isDefined()) return;
  for (uint32_t at = 0; at < result.bytes; at += size)
    if (!source.part(at, size).isDefined()) result.part(at, size).undefine(source.part(at, size).origin());
}

} // namespace

uint32_t libraryScratchBytes(const char *name, uint64_t count) noexcept {
  return target().library.at(name).scratch * roundUp(count * sizeof(float), kRepeatBytes);
}

void libraryFunction(const char *name, const Local &to, const Local *a, const Local *b, uint64_t scalar,
                     const Local *scratch, uint32_t count) noexcept {
  if (!runsOn(AscendC::AIV, name) || count == 0) return;
  const LibraryRule &rule = target().library.at(name);
  if ((rule.types >> static_cast<int>(to.type) & 1) == 0)
    fail("unsupported-type", text(name, " does not take ", nameOf(to.type)));
  core().pipes.order(kPipeV, kPipeV);
  {
    Instruction instruction(kPipeV, name);
    const uint64_t bytes = uint64_t{count} * bytesIn(to.type);
    const Local work = scratch ? *scratch : rule.scratch != 0 ? unusedMemory(TPosition::VECCALC) : Local{};
    for (const Local *tensor : {&to, a, b, rule.scratch != 0 ? &work : nullptr})
      if (tensor != nullptr) instruction.require(*tensor, Hardware::UB);
    const Span first = a ? instruction.read(*a, 0, bytes) : Span{},
               second = b ? instruction.read(*b, 0, bytes) : Span{};
    const Span result = instruction.write(to, 0, bytes);
    uint64_t passes = 1;
    if (rule.scratch != 0) {
      if (work.bytes < rule.scratch * kBlock)
        fail("local-capacity", text(name, " is left with only ", work.bytes, " bytes of scratch"));
      const Span used = instruction.write(work, 0, std::min(work.bytes, libraryScratchBytes(name, count)));
      for (const Span &operand : {first, second, result}) requireDisjoint(instruction, used, operand);
      used.undefine({Origin::Computed, false, currentSite()});
      passes = divideUp(libraryScratchBytes(name, count), used.bytes);
    }
    const bool isInPlace = rule.worksInPlace && first.address == result.address;
    if (!isInPlace)
      for (const Span &source : {first, second}) requireDisjoint(instruction, result, source);
    withType(to.type, [&]<class T>(T) { apply<T>(formulaOf(name), result, first, second, scalar); });
    if (!isInPlace) result.define();
    for (const Span &source : {first, second}) inheritUndefined(result, source, bytesIn(to.type));
    instruction.take(static_cast<double>(
        rule.instructions * (passes * target().vectorStart + divideUp(count * sizeof(float), kRepeatBytes))));
  }
  core().pipes.order(kPipeV, kPipeV);
}

void runningSums(const Local &to, const Local *lastRow, const Local &from, uint32_t rows, uint32_t columns,
                 bool alongRows) noexcept {
  if (!runsOn(AscendC::AIV, "CumSum")) return;
  VectorInstruction instruction(Operation::ReducePairElem, to.type, "CumSum");
  const uint32_t size = bytesIn(to.type);
  const uint64_t rowBytes = uint64_t{columns} * size;
  if (rowBytes % kBlock != 0 || rowBytes * rows == 0)
    fail("bad-parameter", "the rows of CumSum must be whole 32-byte blocks");
  for (const Local *tensor : {&to, lastRow, &from})
    if (tensor != nullptr) instruction.require(*tensor, Hardware::UB);
  const Span source = instruction.read(from, 0, rows * rowBytes), result = instruction.write(to, 0, rows * rowBytes);
  result.assign(source);
  const uint32_t lines = alongRows ? rows : columns, length = alongRows ? columns : rows;
  for (uint32_t line = 0; line < lines; ++line) {
    float sum = 0;
    Span spoilt;
    for (uint32_t i = 0; i < length; ++i) {
      const Span element = result.part((alongRows ? line * columns + i : i * columns + line) * size, size);
      if (size == sizeof(half))
        *element.as<half>() = static_cast<half>(sum += widen(*element.as<half>()));
      else
        *element.as<float>() = sum += *element.as<float>();
      if (spoilt.memory != nullptr)
        element.undefine(spoilt.origin());
      else if (!element.isDefined())
        spoilt = element;
    }
  }
  if (lastRow != nullptr)
    instruction.write(*lastRow, 0, rowBytes).assign(result.part(result.bytes - rowBytes, rowBytes));
  instruction.take(
      static_cast<double>(length * (target().vectorStart + divideUp(lines * sizeof(float), kRepeatBytes))));
}

} // namespace cu2asc::sim
