/// A group's copy. It is complete at once, so a wait is only a barrier.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups {

template <class Group, class T> __device__ void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
  for (size_t k = group.thread_rank(); k < bytes / sizeof(T); k += group.size()) to[k] = from[k];
  for (size_t k = bytes - bytes % sizeof(T) + group.thread_rank(); k < bytes; k += group.size())
    reinterpret_cast<char *>(to)[k] = reinterpret_cast<const char *>(from)[k];
}

template <class Group, class T>
__device__ void memcpy_async(const Group &group, T *to, size_t capacity, const T *from, size_t count) {
  memcpy_async(group, to, from, min(capacity, count) * sizeof(T));
}

template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> __device__ void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups

#endif
