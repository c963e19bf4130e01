/// `LocalTensor`, `GlobalTensor` and `LocalMemAllocator`.
#pragma once

#include "ascendc/runtime.h"

namespace AscendC {

namespace sim = cu2asc::sim;

/// What `a + b` and `a < b` give. The instruction runs when that is assigned to a tensor.
template <class T> struct TensorArithmetic {
  sim::Operation operation;
  sim::Operand a, b;
};
template <class T> struct TensorComparison {
  CMPMODE mode;
  uint32_t count;
  sim::Operand a, b;
};

template <class T> class LocalTensor {
public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  CU2ASC_API explicit LocalTensor(const sim::Local &stretch) : local(stretch) { local.type = sim::dataTypeOf<T>(); }
  CU2ASC_API LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : LocalTensor(sim::placeTensor(position, address, bytesOf(count))) {}

  CU2ASC_API PrimType GetValue(uint32_t index) const { return (*this)(index); }
  template <class S> CU2ASC_API void SetValue(uint32_t index, S value) const { (*this)(index) = value; }

  CU2ASC_API __ubuf__ PrimType &operator()(uint32_t index) const {
    const uint64_t offset = uint64_t{index} * sizeof(PrimType);
    const bool inUnifiedBuffer = local.position >= TPosition::VECIN && local.position <= TPosition::VECCALC;
    if (offset + sizeof(PrimType) > local.bytes || !inUnifiedBuffer || (local.buffer && !local.buffer->held))
      sim::badElement(local, offset, sizeof(PrimType));
    return *reinterpret_cast<__ubuf__ PrimType *>(local.address + offset + sim::kTensorPointerTag);
  }

  CU2ASC_API LocalTensor operator[](uint32_t index) const {
    const uint64_t offset = bytesOf(index);
    LocalTensor rest(local);
    rest.local.address += offset;
    rest.local.bytes = offset < local.bytes ? local.bytes - offset : 0;
    return rest;
  }

#define CU2ASC_ARITHMETIC(symbol, Name)                                                                                \
  CU2ASC_API TensorArithmetic<T> operator symbol(const LocalTensor & b) const {                                        \
    return {sim::Operation::Name, {local}, {b.local}};                                                                 \
  }
#define CU2ASC_COMPARISON(symbol, Mode)                                                                                \
  CU2ASC_API TensorComparison<T> operator symbol(const LocalTensor & b) const {                                        \
    return {CMPMODE::Mode, GetSize(), {local}, {b.local}};                                                             \
  }
  CU2ASC_ARITHMETIC(+, Add)
  CU2ASC_ARITHMETIC(-, Sub)
  CU2ASC_ARITHMETIC(*, Mul)
  CU2ASC_ARITHMETIC(/, Div)
  CU2ASC_ARITHMETIC(&, And)
  CU2ASC_ARITHMETIC(|, Or)
  CU2ASC_COMPARISON(<, LT)
  CU2ASC_COMPARISON(>, GT)
  CU2ASC_COMPARISON(==, EQ)
  CU2ASC_COMPARISON(<=, LE)
  CU2ASC_COMPARISON(>=, GE)
  CU2ASC_COMPARISON(!=, NE)
#undef CU2ASC_ARITHMETIC
#undef CU2ASC_COMPARISON

  // The argument's type is deduced, or `tensor = {}` would be ambiguous.
  template <class U, std::enable_if_t<std::is_same_v<T, U>, int> = 0>
  CU2ASC_API void operator=(const TensorArithmetic<U> &value) {
    sim::elementwise(value.operation, {sim::Lanes::Form::Count, 0, {GetSize()}}, {local}, &value.a, &value.b);
  }
  template <class U> CU2ASC_API void operator=(const TensorComparison<U> &value) {
    sim::compare({sim::Lanes::Form::Count, 0, {value.count}}, &local, value.a, &value.b, 0, value.mode);
  }

  template <class U> CU2ASC_API void SetAddrWithOffset(LocalTensor<U> &source, uint32_t index) {
    *this = source[index].template ReinterpretCast<T>();
  }
  CU2ASC_API void SetUserTag(TTagType tag) { sim::userTag(local) = tag; }
  CU2ASC_API TTagType GetUserTag() const { return sim::userTag(local); }
  CU2ASC_API void Print(uint32_t count) const { sim::dumpTensor(local, 0, count); }
  CU2ASC_API void Print() const { Print(GetSize()); }

  template <class U> CU2ASC_API LocalTensor<U> ReinterpretCast() const { return LocalTensor<U>(local); }
  CU2ASC_API uint64_t GetPhyAddr(uint32_t index = 0) const { return local.address + bytesOf(index); }
  CU2ASC_API int32_t GetPosition() const { return static_cast<int32_t>(local.position); }
  CU2ASC_API uint32_t GetSize() const { return local.bytes * 2 / bytesOf(2); }
  CU2ASC_API uint32_t GetLength() const { return local.bytes; }
  CU2ASC_API void SetSize(uint32_t count) { local.bytes = bytesOf(count); }
  CU2ASC_API void SetBufferLen(uint32_t bytes) { local.bytes = bytes; }
  CU2ASC_API void SetShapeInfo(const ShapeInfo &shape) { shape_ = shape; }
  CU2ASC_API ShapeInfo GetShapeInfo() const { return shape_; }

  static constexpr uint64_t bytesOf(uint64_t count) {
    return std::is_same_v<PrimType, int4b_t> ? count / 2 : count * sizeof(PrimType);
  }

  sim::Local local; ///< The simulator's own; the vendor's class has no such member.

private:
  ShapeInfo shape_;
};

template <class T> class GlobalTensor {
public:
  using PrimType = PrimT<T>;

  CU2ASC_API void SetGlobalBuffer(__gm__ PrimType *buffer, uint64_t count = 0) {
    data_ = buffer;
    size_ = count;
  }

  CU2ASC_API const __gm__ PrimType *GetPhyAddr() const { return data_; }
  CU2ASC_API __gm__ PrimType *GetPhyAddr(uint64_t index) const {
    return data_ + (std::is_same_v<PrimType, int4b_t> ? index / 2 : index);
  }
  CU2ASC_API PrimType GetValue(uint64_t index) const { return data_[index]; }
  CU2ASC_API void SetValue(uint64_t index, PrimType value) { data_[index] = value; }
  CU2ASC_API __gm__ PrimType &operator()(uint64_t index) const { return data_[index]; }
  CU2ASC_API uint64_t GetSize() const { return size_; }

  CU2ASC_API GlobalTensor operator[](uint64_t index) const {
    GlobalTensor rest;
    rest.SetGlobalBuffer(GetPhyAddr(index), index < size_ ? size_ - index : 0);
    rest.bypassesL2_ = bypassesL2_;
    return rest;
  }

  CU2ASC_API void SetShapeInfo(const ShapeInfo &shape) { shape_ = shape; }
  CU2ASC_API ShapeInfo GetShapeInfo() const { return shape_; }
  template <CacheRwMode = CacheRwMode::RW> CU2ASC_API void SetL2CacheHint(CacheMode mode) {
    bypassesL2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  /// The simulator's own; the vendor's class has no such member.
  CU2ASC_API sim::Global global() const {
    const uint64_t bytes = LocalTensor<T>::bytesOf(size_);
    return {reinterpret_cast<uintptr_t>(data_), bypassesL2_, bytes - 1 < UINT32_MAX ? uint32_t(bytes) : UINT32_MAX};
  }

private:
  __gm__ PrimType *data_ = nullptr;
  uint64_t size_ = 0;
  bool bypassesL2_ = false;
  ShapeInfo shape_;
};

template <Hardware Memory = Hardware::UB> class LocalMemAllocator {
public:
  CU2ASC_API uint32_t GetCurAddr() const { return next_; }

  template <TPosition Position, class T> CU2ASC_API LocalTensor<T> Alloc(uint32_t count) {
    static_assert(GetPhyType(Position) == Memory, "this position is in another memory than the allocator's");
    const LocalTensor<T> tensor(Position, next_, count);
    next_ += (tensor.local.bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
    return tensor;
  }
  template <TPosition Position, class T, uint32_t Count> CU2ASC_API LocalTensor<T> Alloc() {
    return Alloc<Position, T>(Count);
  }
  template <class T> CU2ASC_API LocalTensor<T> Alloc(uint32_t count) { return Alloc<defaultPosition(), T>(count); }
  template <class T, uint32_t Count> CU2ASC_API LocalTensor<T> Alloc() { return Alloc<T>(Count); }

private:
  static constexpr TPosition defaultPosition() {
    for (TPosition position :
         {TPosition::A1, TPosition::A2, TPosition::B2, TPosition::CO1, TPosition::C2, TPosition::C2PIPE2GM})
      if (GetPhyType(position) == Memory) return position;
    return TPosition::VECCALC;
  }

  uint32_t next_ = 0;
};

} // namespace AscendC
