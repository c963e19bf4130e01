/// The high-level math library. Each function takes an optional scratch tensor and an optional count.
#pragma once

#include "ascendc/tensor.h"

namespace cu2asc::sim {

/// What follows the operands of a library call.
struct LibraryOptions {
  template <class T> CU2ASC_API explicit LibraryOptions(const AscendC::LocalTensor<T> &source)
      : count(source.GetSize()) {}
  template <class T> CU2ASC_API LibraryOptions(const AscendC::LocalTensor<T> &, uint32_t count) : count(count) {}
  template <class T>
  CU2ASC_API LibraryOptions(const AscendC::LocalTensor<T> &source, const AscendC::LocalTensor<uint8_t> &scratch)
      : scratch(&scratch.local), count(source.GetSize()) {}
  template <class T> CU2ASC_API LibraryOptions(const AscendC::LocalTensor<T> &,
                                               const AscendC::LocalTensor<uint8_t> &scratch, uint32_t count)
      : scratch(&scratch.local), count(count) {}

  CU2ASC_API void call(const char *name, const Local &to, const Local *a, const Local *b = nullptr,
                       uint64_t scalar = 0) const {
    libraryFunction(name, to, a, b, scalar, scratch, count);
  }

  const Local *scratch = nullptr;
  uint32_t count;
};

} // namespace cu2asc::sim

namespace AscendC {

// clang-format off
#define CU2ASC_LIBRARY_FUNCTIONS(X) \
  X(Sin) X(Cos) X(Tan) X(Asin) X(Acos) X(Atan) X(Sinh) X(Cosh) X(Tanh) X(Asinh) X(Acosh) X(Atanh) X(Erf) X(Erfc) \
  X(Log) X(Log2) X(Log10) X(Floor) X(Ceil) X(Round) X(Trunc) X(Frac) X(Sign) X(Lgamma) X(Digamma) X(Sigmoid) X(Silu) \
  X(Gelu) X(FasterGelu) X(FasterGeluV2)
// clang-format on

#define CU2ASC_LIBRARY_UNARY(Name)                                                                                     \
  template <class T, bool = false, bool = false, class... Rest>                                                        \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Rest &...rest) {                    \
    sim::LibraryOptions(src, rest...).call(#Name, dst.local, &src.local);                                              \
  }
CU2ASC_LIBRARY_FUNCTIONS(CU2ASC_LIBRARY_UNARY)
#undef CU2ASC_LIBRARY_UNARY

#define CU2ASC_LIBRARY_BINARY(Name)                                                                                    \
  template <class T, bool = false, class... Rest> CU2ASC_API void Name(                                                \
      const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, const Rest &...rest) {              \
    sim::LibraryOptions(a, rest...).call(#Name, dst.local, &a.local, &b.local);                                        \
  }
CU2ASC_LIBRARY_BINARY(Power)
CU2ASC_LIBRARY_BINARY(Fmod)
CU2ASC_LIBRARY_BINARY(Xor)
CU2ASC_LIBRARY_BINARY(GeGLU)
#undef CU2ASC_LIBRARY_BINARY

template <class T, bool = false, class... Rest> CU2ASC_API void
SwiGLU(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, float beta, const Rest &...rest) {
  sim::LibraryOptions(a, rest...).call("SwiGLU", dst.local, &a.local, &b.local, sim::bitsOf(beta));
}

template <class T, bool = false, class... Rest> CU2ASC_API void
Power(const LocalTensor<T> &dst, const LocalTensor<T> &base, const PrimT<T> &exponent, const Rest &...rest) {
  sim::LibraryOptions(base, rest...).call("Power", dst.local, &base.local, nullptr, sim::bitsOf(exponent));
}
template <class T, bool = false, class... Rest> CU2ASC_API void
Power(const LocalTensor<T> &dst, const PrimT<T> &base, const LocalTensor<T> &exponent, const Rest &...rest) {
  sim::LibraryOptions(exponent, rest...).call("Power", dst.local, nullptr, &exponent.local, sim::bitsOf(base));
}

template <class T, uint8_t TaylorTerms, bool = false, class... Rest>
CU2ASC_API void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Rest &...rest) {
  sim::LibraryOptions(src, rest...).call("Exp", dst.local, &src.local);
}

template <class T, bool = false>
CU2ASC_API void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count, PrimT<T> beta) {
  sim::LibraryOptions(src, count).call("Swish", dst.local, &src.local, nullptr, sim::bitsOf(beta));
}

#define CU2ASC_LIBRARY_CLAMP(Name)                                                                                     \
  template <class T, bool = false> CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,          \
                                                        const LocalTensor<uint8_t> &scratch, PrimT<T> limit,           \
                                                        uint32_t count) {                                              \
    sim::LibraryOptions(src, scratch, count).call(#Name, dst.local, &src.local, nullptr, sim::bitsOf(limit));          \
  }                                                                                                                    \
  template <class T, bool = false>                                                                                     \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, PrimT<T> limit, uint32_t count) {         \
    sim::LibraryOptions(src, count).call(#Name, dst.local, &src.local, nullptr, sim::bitsOf(limit));                   \
  }
CU2ASC_LIBRARY_CLAMP(ClampMin)
CU2ASC_LIBRARY_CLAMP(ClampMax)
#undef CU2ASC_LIBRARY_CLAMP

template <class T, class U, bool = false> CU2ASC_API void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                                               U scalar, const LocalTensor<uint8_t> &, uint32_t count) {
  const sim::Operand source{src.local};
  sim::elementwise(sim::Operation::Axpy, {sim::Lanes::Form::Count, 0, {count}}, {dst.local}, &source, nullptr,
                   sim::bitsOf(scalar));
}

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

struct CumSumInfo {
  uint32_t outter = 0, inner = 0;
};

inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

template <class T, const CumSumConfig &Config = defaultCumSumConfig> CU2ASC_API void
CumSum(LocalTensor<T> &dst, LocalTensor<T> &lastRow, const LocalTensor<T> &src, const CumSumInfo &shape) {
  sim::runningSums(dst.local, Config.outputLastRow ? &lastRow.local : nullptr, src.local, shape.outter, shape.inner,
                   Config.isLastAxis);
}
template <class T, const CumSumConfig &Config = defaultCumSumConfig>
CU2ASC_API void CumSum(LocalTensor<T> &dst, LocalTensor<T> &lastRow, const LocalTensor<T> &src, LocalTensor<uint8_t> &,
                       const CumSumInfo &shape) {
  CumSum<T, Config>(dst, lastRow, src, shape);
}

} // namespace AscendC
