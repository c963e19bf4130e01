/// Streams, events and graphs.
#include "runtime/reference/library/Api.h"
#include "world/World.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <vector>

using namespace cu2asc::reference;

struct CUgraphNode_st {
  size_t index;
  Work work;
  std::vector<size_t> after;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st {
  unsigned flags = 0;
  int priority = 0;
  cudaGraph_t capture = nullptr;
};

struct CUevent_st {
  unsigned flags = 0;
  std::optional<double> time;
  cudaGraph_t capture = nullptr; ///< What its stream was capturing when it was last recorded.
};

namespace {

/// The live objects of one kind, so that a stale handle gets CUDA's error.
template <class Object> std::set<Object *> &live() {
  static auto *const objects = new std::set<Object *>;
  return *objects;
}

template <class Object> cudaError_t create(Object **handle, Object object) {
  const auto lock = lockApi();
  CU2ASC_TRY(require(handle != nullptr));
  live<Object>().insert(*handle = new Object(std::move(object)));
  return cudaSuccess;
}

template <class Object> cudaError_t check(Object *handle) {
  const auto lock = lockApi();
  return require(live<Object>().contains(handle), cudaErrorInvalidResourceHandle);
}

template <class Object> cudaError_t destroy(Object *handle) {
  const auto lock = lockApi();
  CU2ASC_TRY(check(handle));
  live<Object>().erase(handle);
  delete handle;
  return cudaSuccess;
}

/// Replaces the handle of a default stream with its object.
cudaError_t resolve(cudaStream_t &stream) {
  static CUstream_st defaultStream;
  if (stream && stream != cudaStreamLegacy && stream != cudaStreamPerThread && stream != &defaultStream)
    return check(stream);
  stream = &defaultStream;
  return cudaSuccess;
}

cudaError_t addNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, Work work) {
  const auto lock = lockApi();
  CU2ASC_TRY(check(graph));
  CUgraphNode_st &added = graph->nodes.emplace_back(CUgraphNode_st{graph->nodes.size(), std::move(work)});
  for (size_t i = 0; i < count; ++i) added.after.push_back(after[i]->index);
  return answer(node, &added);
}

template <class Parameters> cudaError_t addNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                                size_t count, Work (*make)(const Parameters &, cudaError_t &),
                                                const Parameters &parameters) {
  const auto lock = lockApi();
  cudaError_t status = cudaSuccess;
  Work work = make(parameters, status);
  return work ? addNode(node, graph, after, count, std::move(work)) : status;
}

/// Runs the nodes in the order that they were added, but each after those that it depends on.
void runGraph(const CUgraph_st &graph) {
  std::vector<bool> begun(graph.nodes.size());
  const std::function<void(size_t)> visit = [&](size_t index) {
    if (begun[index]) return;
    begun[index] = true;
    for (const size_t earlier : graph.nodes[index].after) visit(earlier);
    graph.nodes[index].work();
  };
  for (size_t index = 0; index < begun.size(); ++index) visit(index);
}

/// A host function sees all the work before it.
Work onHost(Work function) {
  return [function = std::move(function)] {
    cudaDeviceSynchronize();
    function();
  };
}

} // namespace

cudaError_t cu2asc::reference::enqueue(cudaStream_t stream, const Work &work) {
  const auto lock = lockApi();
  CU2ASC_TRY(resolve(stream));
  cudaGraphNode_t node = nullptr;
  if (stream->capture) return addNode(&node, stream->capture, nullptr, 0, work);
  work();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return create(stream, {flags, priority});
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) { return create(stream, {flags}); }
cudaError_t cudaStreamCreate(cudaStream_t *stream) { return create(stream, {}); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  CU2ASC_TRY(resolve(stream));
  CU2ASC_TRY(require(!stream->capture, cudaErrorStreamCaptureUnsupported));
  return cudaDeviceSynchronize();
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  CU2ASC_TRY(resolve(stream));
  return answer(flags, stream->flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  CU2ASC_TRY(resolve(stream));
  return answer(priority, stream->priority);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  const auto lock = lockApi();
  CU2ASC_TRY(resolve(stream));
  CU2ASC_TRY(check(event));
  if (event->capture) stream->capture = event->capture;
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData, unsigned) {
  return enqueue(stream, onHost([=] { callback(stream, cudaSuccess, userData); }));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData) {
  return enqueue(stream, onHost([=] { function(userData); }));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { return create(event, {flags}); }
cudaError_t cudaEventCreate(cudaEvent_t *event) { return create(event, {}); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto lock = lockApi();
  CU2ASC_TRY(resolve(stream));
  CU2ASC_TRY(check(event));
  event->capture = stream->capture;
  if (!stream->capture && (event->flags & cudaEventDisableTiming) == 0) event->time = cu2asc::world::nextEventTime();
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  CU2ASC_TRY(check(event));
  return cudaDeviceSynchronize();
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  CU2ASC_TRY(check(start));
  CU2ASC_TRY(check(end));
  CU2ASC_TRY(require(start->time && end->time, cudaErrorInvalidResourceHandle));
  return answer(milliseconds, *end->time - *start->time);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  CU2ASC_TRY(require(stream && stream != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported));
  CU2ASC_TRY(resolve(stream));
  CU2ASC_TRY(require(!stream->capture, cudaErrorIllegalState));
  return cudaGraphCreate(&stream->capture, 0);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  const auto lock = lockApi();
  CU2ASC_TRY(resolve(stream));
  CU2ASC_TRY(require(stream->capture != nullptr, cudaErrorIllegalState));
  CU2ASC_TRY(answer(graph, stream->capture));
  const auto leave = [&](auto *member) {
    if (member->capture == *graph) member->capture = nullptr;
  };
  leave(stream);
  std::ranges::for_each(live<CUstream_st>(), leave);
  std::ranges::for_each(live<CUevent_st>(), leave);
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  CU2ASC_TRY(resolve(stream));
  return answer(status, stream->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned) { return create(graph, {}); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  CU2ASC_TRY(check(graph));
  return create(clone, *graph);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  CU2ASC_TRY(check(graph));
  CU2ASC_TRY(answer(count, nodes ? std::min(*count, graph->nodes.size()) : graph->nodes.size()));
  for (size_t i = 0; nodes && i < *count; ++i) nodes[i] = &graph->nodes[i];
  return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                     size_t count) {
  CU2ASC_TRY(check(graph));
  for (size_t i = 0; i < count; ++i) to[i]->after.push_back(from[i]->index);
  return cudaSuccess;
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                  size_t count) {
  return addNode(node, graph, after, count, [] {});
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *parameters) {
  return addNode(node, graph, after, count, makeLaunch, *parameters);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *parameters) {
  return addNode(node, graph, after, count, makeCopy, *parameters);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t count, void *dst, const void *src, size_t bytes, cudaMemcpyKind kind) {
  return addNode(node, graph, after, count, makeCopy, linearCopy(dst, src, bytes, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *parameters) {
  return addNode(node, graph, after, count, makeFill, *parameters);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                 const cudaHostNodeParams *parameters) {
  return addNode(node, graph, after, count, onHost([call = *parameters] { call.fn(call.userData); }));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t count, cudaMemAllocNodeParams *parameters) {
  CU2ASC_TRY(allocateForGraph(&parameters->dptr, parameters->bytesize));
  return cudaGraphAddEmptyNode(node, graph, after, count);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                    size_t count, void *) {
  return cudaGraphAddEmptyNode(node, graph, after, count);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long) {
  CU2ASC_TRY(check(graph));
  return create(executable, {*graph});
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  const auto lock = lockApi();
  CU2ASC_TRY(check(executable));
  CU2ASC_TRY(require(node && node->index < executable->nodes.size()));
  cudaError_t status = cudaSuccess;
  if (Work work = makeLaunch(*parameters, status)) executable->nodes[node->index].work = std::move(work);
  return status;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  CU2ASC_TRY(check(executable));
  return enqueue(stream, [executable] { runGraph(*executable); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t) { return check(executable); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return destroy(executable); }
cudaError_t cudaDeviceGraphMemTrim(int) { return cudaSuccess; }
