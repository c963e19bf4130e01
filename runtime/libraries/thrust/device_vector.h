/// A vector in device memory, of elements that can be copied as bytes.
#pragma once

#include <thrust/host_vector.h>
#include <utility>

namespace thrust {

template <class T> class device_vector {
public:
  using value_type = T;
  using size_type = size_t;
  using iterator = device_ptr<T>;
  using const_iterator = device_ptr<const T>;
  using pointer = iterator;

  device_vector() = default;
  explicit device_vector(size_t count) { resize(count); }
  device_vector(size_t count, const T &value) { resize(count, value); }
  template <class It, class = detail::IfIterator<It>> device_vector(It first, It last) { assign(first, last); }
  device_vector(std::initializer_list<T> values) : device_vector(values.begin(), values.end()) {}
  template <class Other> device_vector(const std::vector<Other> &values)
      : device_vector(values.begin(), values.end()) {}
  template <class Other> device_vector(const device_vector<Other> &other) : device_vector(other.begin(), other.end()) {}
  device_vector(const device_vector &other) : device_vector(other.begin(), other.end()) {}
  device_vector(device_vector &&other) noexcept { swap(other); }
  ~device_vector() { cudaFree(data_); }

  // Assignment keeps the storage if it is large enough, so that pointers into it stay valid.
  device_vector &operator=(const device_vector &other) {
    return this == &other ? *this : assign(other.begin(), other.end());
  }
  template <class Other> device_vector &operator=(const std::vector<Other> &values) {
    return assign(values.begin(), values.end());
  }
  device_vector &operator=(device_vector &&other) noexcept {
    swap(other);
    return *this;
  }

  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  iterator data() { return iterator(data_); }
  const_iterator data() const { return const_iterator(data_); }
  iterator begin() { return data(); }
  const_iterator begin() const { return data(); }
  const_iterator cbegin() const { return data(); }
  iterator end() { return data() + size_; }
  const_iterator end() const { return data() + size_; }
  const_iterator cend() const { return end(); }
  device_reference<T> operator[](size_t index) { return data()[index]; }
  device_reference<const T> operator[](size_t index) const { return data()[index]; }
  device_reference<T> front() { return *begin(); }
  device_reference<const T> front() const { return *begin(); }
  device_reference<T> back() { return end()[-1]; }
  device_reference<const T> back() const { return end()[-1]; }

  void reserve(size_t count) {
    if (count <= capacity_) return;
    T *larger = nullptr;
    if (cudaMalloc(&larger, count * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
    if (size_ > 0) thrust::copy(begin(), end(), iterator(larger));
    cudaFree(std::exchange(data_, larger));
    capacity_ = count;
  }

  void resize(size_t count) {
    if constexpr (std::is_trivially_default_constructible_v<T>) {
      reserve(count);
      if (count > size_) detail::check(cudaMemset(data_ + size_, 0, (count - size_) * sizeof(T)));
      size_ = count;
    } else {
      resize(count, T());
    }
  }

  void resize(size_t count, const T &value) {
    reserve(count);
    if (count > size_) thrust::fill(end(), begin() + count, value);
    size_ = count;
  }

  template <class It, class = detail::IfIterator<It>> device_vector &assign(It first, It last) {
    clear();
    reserve(std::distance(first, last));
    size_ = thrust::copy(first, last, begin()) - begin();
    return *this;
  }

  void push_back(const T &value) {
    if (size_ == capacity_) reserve(2 * size_ + 1);
    (*this)[size_++] = value;
  }

  void assign(size_t count, const T &value) {
    clear();
    resize(count, value);
  }

  /// Through a copy of what follows, since the ranges overlap.
  iterator erase(iterator first, iterator last) {
    const device_vector rest(last, end());
    size_ = thrust::copy(rest.begin(), rest.end(), first) - begin();
    return first;
  }

  iterator erase(iterator position) { return erase(position, position + 1); }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  void shrink_to_fit() { device_vector(*this).swap(*this); }

  friend bool operator==(const device_vector &a, const device_vector &b) {
    return host_vector<T>(a) == host_vector<T>(b);
  }
  friend bool operator!=(const device_vector &a, const device_vector &b) { return !(a == b); }

  void swap(device_vector &other) {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

private:
  T *data_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

template <class T> void swap(device_vector<T> &a, device_vector<T> &b) { a.swap(b); }

} // namespace thrust
