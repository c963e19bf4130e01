/// A pointer to device memory, through which the host can read and write one element at a time.
#pragma once

#include <thrust/detail/iterator.h>

namespace thrust {

template <class T> class device_ptr;

template <class T> class device_reference {
  using Value = std::remove_const_t<T>;

public:
  explicit device_reference(T *address) : address_(address) {}
  device_reference(const device_reference &) = default;

  operator Value() const {
    Value value;
    detail::check(cudaMemcpy(&value, address_, sizeof value, cudaMemcpyDeviceToHost));
    return value;
  }

  device_reference &operator=(const Value &value) {
    detail::check(cudaMemcpy(address_, &value, sizeof value, cudaMemcpyHostToDevice));
    return *this;
  }

  device_reference &operator=(const device_reference &other) { return *this = Value(other); }
  device_reference &operator+=(const Value &value) { return *this = Value(*this) + value; }
  device_reference &operator-=(const Value &value) { return *this = Value(*this) - value; }
  device_reference &operator*=(const Value &value) { return *this = Value(*this) * value; }
  device_reference &operator/=(const Value &value) { return *this = Value(*this) / value; }
  device_reference &operator++() { return *this += 1; }
  device_reference &operator--() { return *this -= 1; }
  Value operator++(int) { return replace(Value(*this) + 1); }
  Value operator--(int) { return replace(Value(*this) - 1); }
  device_ptr<T> operator&() const { return device_ptr<T>(address_); }

private:
  Value replace(const Value &value) {
    const Value old = *this;
    *this = value;
    return old;
  }

  T *address_;
};

template <class T> class device_ptr
    : public detail::Iterator<device_ptr<T>, std::remove_const_t<T>, device_reference<T>> {
public:
  static constexpr detail::Memory kMemory = detail::Memory::Device;

  device_ptr() = default;
  device_ptr(std::nullptr_t) {}
  explicit device_ptr(T *address) : address_(address) {}
  template <class Other, class = std::enable_if_t<std::is_convertible_v<Other *, T *>>>
  device_ptr(const device_ptr<Other> &other) : address_(other.get()) {}

  __host__ __device__ T *get() const { return address_; }
  device_reference<T> operator[](std::ptrdiff_t index) const { return device_reference<T>(address_ + index); }
  explicit operator bool() const { return address_ != nullptr; }
  void advance(std::ptrdiff_t steps) { address_ += steps; }
  T *position() const { return address_; }
  T *view() const { return address_; }

private:
  T *address_ = nullptr;
};

template <class T> device_ptr<T> device_pointer_cast(T *address) { return device_ptr<T>(address); }
template <class T> __host__ __device__ T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> __host__ __device__ T *raw_pointer_cast(T *pointer) { return pointer; }

using std::distance;

} // namespace thrust
