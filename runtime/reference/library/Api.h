/// What the files that implement the CUDA API share.
///
/// Work runs as soon as it is queued, which is one of the orders that streams allow. Only a capture holds it back.
#pragma once

#include <cuda_runtime_api.h>
#include <functional>
#include <mutex>

namespace cu2asc::reference {

using Work = std::function<void()>;

/// Held for the length of every call that touches shared state, a launch included.
std::unique_lock<std::recursive_mutex> lockApi();

/// Makes a failure this thread's last error, and gives the status back.
cudaError_t track(cudaError_t status);

inline cudaError_t require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  return condition ? cudaSuccess : track(otherwise);
}

/// Stores the result of a query.
template <class T, class Value> cudaError_t answer(T *result, Value value) {
  if (result) *result = static_cast<T>(value);
  return require(result != nullptr);
}

/// Runs the work, or adds it to the graph that the stream is capturing.
cudaError_t enqueue(cudaStream_t stream, const Work &work);

/// Each gives nothing, after setting `status`, if the call is invalid.
Work makeLaunch(const cudaKernelNodeParams &parameters, cudaError_t &status);
Work makeCopy(const cudaMemcpy3DParms &parameters, cudaError_t &status);
Work makeFill(const cudaMemsetParams &parameters, cudaError_t &status);

/// Gives device variables their first values again.
void restoreVariables();

/// The parameters of a copy of one run of bytes.
cudaMemcpy3DParms linearCopy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);

/// Allocates memory that a graph hands out afresh at each launch, so that freeing it does nothing.
cudaError_t allocateForGraph(void **pointer, size_t bytes);

} // namespace cu2asc::reference

#define CU2ASC_TRY(call)                                                                                               \
  do {                                                                                                                 \
    if (const cudaError_t failure = (call); failure != cudaSuccess) return failure;                                    \
  } while (false)
