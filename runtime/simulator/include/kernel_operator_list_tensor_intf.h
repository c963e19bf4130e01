/// A list of tensors in one kernel argument.
///
/// In 64-bit words: the byte offset of the pointers; for each tensor its rank and index in one word, and its extents;
/// then the pointers. The first tensor has the count in place of its index, unless the last one's index tells it.
#pragma once

#include "kernel_operator.h"

namespace AscendC {

template <class T> class TensorDesc {
public:
  CU2ASC_API void SetShapeAddr(uint64_t *shape) { shape_ = shape; }
  CU2ASC_API uint64_t GetDim() { return rank_; }
  CU2ASC_API uint64_t GetIndex() { return index_; }
  CU2ASC_API uint64_t GetShape(uint32_t dimension) { return shape_[dimension]; }
  CU2ASC_API __gm__ T *GetDataPtr() { return data_; }

  CU2ASC_API GlobalTensor<T> GetDataObj() {
    uint64_t count = 1;
    for (uint32_t i = 0; i < rank_; ++i) count *= shape_[i];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count);
    return tensor;
  }

private:
  friend class ListTensorDesc;
  uint32_t rank_ = 0, index_ = 0;
  uint64_t *shape_ = nullptr;
  __gm__ T *data_ = nullptr;
};

class ListTensorDesc {
public:
  ListTensorDesc() = default;
  CU2ASC_API ListTensorDesc(__gm__ void *list, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) { Init(list); }

  CU2ASC_API void Init(__gm__ void *list, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) {
    words_ = static_cast<__gm__ uint64_t *>(list);
    pointers_ = words_ + words_[0] / sizeof(uint64_t);
    rank_ = static_cast<uint32_t>(words_[1]);
    count_ = words_[1] >> 32;
    if (count_ == 0) count_ = (*(pointers_ - (rank_ == 0 ? 2 : rank_ + 1)) >> 32) + 1;
  }

  CU2ASC_API uint32_t GetSize() { return count_; }

  template <class T> CU2ASC_API __gm__ T *GetDataPtr(uint32_t index) {
    if (index >= count_) sim::trap("the index is past the end of the list of tensors");
    return reinterpret_cast<__gm__ T *>(pointers_[index]);
  }

  template <class T> CU2ASC_API void GetDesc(TensorDesc<T> &description, uint32_t index) {
    description.data_ = GetDataPtr<T>(index);
    description.rank_ = rank_;
    description.index_ = index;
    for (uint32_t i = 0; i < rank_; ++i) description.shape_[i] = words_[2 + index * (rank_ + 1) + i];
  }

private:
  __gm__ uint64_t *words_ = nullptr, *pointers_ = nullptr;
  uint32_t rank_ = 0, count_ = 0;
};

} // namespace AscendC
