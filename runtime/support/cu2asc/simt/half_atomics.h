/// Atomic sums of 16-bit floats. The hardware gives no usable result for them.
#pragma once

#include "cu2asc/simt/bfloat16.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"

namespace cu2asc::simt {

template <class Place> __simt_callee__ inline void AddAtomically(Place *address, half value) {
  asc_atomic_add(address, value);
}

__simt_callee__ inline void AddAtomically(__gm__ uint16_t *address, BFloat16 value) {
  asc_atomic_add(reinterpret_cast<__gm__ bfloat16_t *>(address), bitCast<bfloat16_t>(value));
}

__simt_callee__ inline void AddAtomically(__ubuf__ uint16_t *address, BFloat16 value) {
  asc_atomic_add(reinterpret_cast<__ubuf__ bfloat16_t *>(address), bitCast<bfloat16_t>(value));
}

} // namespace cu2asc::simt
