/// Copies within the host or the device, and between them.
#pragma once

#include <memory>
#include <thrust/transform.h>

namespace thrust {

template <bool kOnDevice, class In, class Out> Out copy(detail::Policy<kOnDevice> policy, In first, In last, Out out) {
  using From = decltype(detail::viewOf(first));
  using To = decltype(detail::viewOf(out));
  if constexpr (!kOnDevice) {
    return std::copy(first, last, out);
  } else if constexpr (std::is_pointer_v<To> &&
                       (std::is_same_v<From, To> || std::is_same_v<From, const detail::ValueOf<Out> *>)) {
    detail::check(cudaMemcpyAsync(detail::viewOf(out), detail::viewOf(first),
                                  (last - first) * sizeof(detail::ValueOf<Out>), cudaMemcpyDeviceToDevice,
                                  policy.stream));
    policy.finish();
    return out + (last - first);
  } else {
    return detail::write(policy, detail::viewOf(first), last - first, out);
  }
}

template <class In, class Out> Out copy(In first, In last, Out out) {
  using detail::kMemoryOf, detail::Memory;
  if constexpr (kMemoryOf<In> == Memory::Host && kMemoryOf<Out> == Memory::Device) {
    const size_t count = std::distance(first, last);
    const auto staged = std::make_unique<detail::ValueOf<Out>[]>(count);
    std::copy(first, last, staged.get());
    detail::check(cudaMemcpy(out.view(), staged.get(), count * sizeof staged[0], cudaMemcpyHostToDevice));
    return out + count;
  } else if constexpr (kMemoryOf<In> == Memory::Device && kMemoryOf<Out> == Memory::Host) {
    using T = detail::ValueOf<In>;
    const size_t count = last - first;
    const auto staged = std::make_unique<T[]>(count);
    if constexpr (std::is_pointer_v<decltype(first.view())>) {
      detail::check(cudaMemcpy(staged.get(), first.view(), count * sizeof(T), cudaMemcpyDeviceToHost));
    } else {
      const detail::Temporary<T> computed(count);
      thrust::copy(device, first, last, computed.get());
      detail::check(cudaMemcpy(staged.get(), computed.get(), count * sizeof(T), cudaMemcpyDeviceToHost));
    }
    return std::copy(staged.get(), staged.get() + count, out);
  } else {
    return thrust::copy(detail::policyFor<In, Out>(), first, last, out);
  }
}

template <class In, class Out> Out copy_n(In first, std::ptrdiff_t count, Out out) {
  return thrust::copy(first, first + count, out);
}

} // namespace thrust
