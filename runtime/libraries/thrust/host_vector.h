/// A `std::vector` that can also be made from a `device_vector`.
#pragma once

#include <thrust/copy.h>
#include <vector>

namespace thrust {

template <class T> class device_vector;

template <class T> class host_vector : public std::vector<T> {
public:
  using std::vector<T>::vector;
  host_vector() = default;
  host_vector(std::vector<T> values) : std::vector<T>(std::move(values)) {}

  template <class Other> host_vector(const device_vector<Other> &values) : std::vector<T>(values.size()) {
    thrust::copy(values.begin(), values.end(), this->begin());
  }
};

} // namespace thrust
