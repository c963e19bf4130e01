/// Graphs, kept on the host: a launch submits each node in an order that respects the edges.
#pragma once

#include "cu2asc/kernel_pointers.h"
#include "cu2asc/pitched.h"
#include "cu2asc/pools.h"

#include <algorithm>

namespace cu2asc {
namespace detail {

struct Node {
  size_t index; ///< In its graph, and in every copy of that.
  Work work;
  std::vector<size_t> after;
};

struct NodeList {
  std::vector<std::unique_ptr<Node>> nodes;
};

struct Executable {
  std::vector<Node> nodes; ///< In the order in which they run.
};

} // namespace detail

using Graph = detail::NodeList *;
using GraphNode = detail::Node *;
using GraphExec = detail::Executable *;

enum CaptureMode { kCaptureModeGlobal, kCaptureModeThreadLocal, kCaptureModeRelaxed };
enum CaptureStatus { kCaptureStatusNone, kCaptureStatusActive, kCaptureStatusInvalidated };
constexpr unsigned long long kAutoFreeOnLaunch = 1;

struct KernelNodeParams {
  void *func;
  Dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};

struct FillNodeParams {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};

struct HostNodeParams {
  HostFunction fn;
  void *userData;
};

struct AllocationNodeParams {
  PoolProperties poolProps;
  const Access *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
};

namespace detail {

inline aclError addNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count, Work work) {
  if (graph == nullptr || !work) return track(kErrorInvalidValue);
  graph->nodes.push_back(std::make_unique<Node>(Node{graph->nodes.size(), std::move(work), {}}));
  for (size_t i = 0; i < count; ++i) graph->nodes.back()->after.push_back(after[i]->index);
  return answer(node, graph->nodes.back().get());
}

inline Work kernelWork(const KernelNodeParams &given) {
  const BoundKernel bound = bindKernel(given.func, given.kernelParams);
  if (!bound) return nullptr;
  return [=](aclrtStream on) {
    bound(Launch(given.gridDim, given.blockDim, given.sharedMemBytes, on));
    return ACL_SUCCESS;
  };
}

/// ACL fills bytes, so an element whose bytes differ is copied in instead.
inline aclError fillElements(const FillNodeParams &given, aclrtStream stream) {
  std::vector<char> row(given.width * given.elementSize);
  for (size_t at = 0; at < row.size(); at += given.elementSize) std::memcpy(&row[at], &given.value, given.elementSize);
  if (row.empty()) return ACL_SUCCESS;
  if (std::equal(row.begin() + 1, row.end(), row.begin()))
    return fill2D(given.dst, given.pitch, row[0], row.size(), given.height, stream);
  CU2ASC_TRY(aclrtSynchronizeStream(detail::actualStream(stream)));
  for (size_t y = 0; y < given.height; ++y)
    CU2ASC_TRY(aclrtMemcpy(static_cast<char *>(given.dst) + y * given.pitch, row.size(), row.data(), row.size(),
                           ACL_MEMCPY_HOST_TO_DEVICE));
  return ACL_SUCCESS;
}

} // namespace detail

inline aclError createGraph(Graph *graph, unsigned /*flags*/) { return answer(graph, new detail::NodeList()); }

inline aclError cloneGraph(Graph *clone, Graph graph) {
  CU2ASC_TRY(createGraph(clone, 0));
  for (const auto &node : graph->nodes) (*clone)->nodes.push_back(std::make_unique<detail::Node>(*node));
  return ACL_SUCCESS;
}

template <class GraphOrExec> aclError destroyGraph(GraphOrExec *graph) {
  if (graph == nullptr) return track(kErrorInvalidValue);
  delete graph;
  return ACL_SUCCESS;
}

inline aclError getGraphNodes(Graph graph, GraphNode *nodes, size_t *count) {
  const size_t size = graph->nodes.size();
  for (size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = i < size ? graph->nodes[i].get() : nullptr;
  return answer(count, nodes != nullptr && *count < size ? *count : size);
}

inline aclError addGraphEdges(Graph, const GraphNode *from, const GraphNode *to, size_t count) {
  for (size_t i = 0; i < count; ++i) to[i]->after.push_back(from[i]->index);
  return ACL_SUCCESS;
}

inline aclError addEmptyNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count) {
  return detail::addNode(node, graph, after, count, [](aclrtStream) { return ACL_SUCCESS; });
}

inline aclError addKernelNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count,
                              const KernelNodeParams *parameters) {
  return detail::addNode(node, graph, after, count, detail::kernelWork(*parameters));
}

inline aclError addCopyNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count,
                            const Copy3D *parameters) {
  return detail::addNode(node, graph, after, count, [box = *parameters](aclrtStream on) { return copy3D(&box, on); });
}

inline aclError addCopyNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count, void *dst,
                            const void *src, size_t bytes, aclrtMemcpyKind kind) {
  return detail::addNode(node, graph, after, count,
                         [=](aclrtStream on) { return copyAsync(dst, src, bytes, kind, on); });
}

inline aclError addFillNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count,
                            const FillNodeParams *parameters) {
  return detail::addNode(node, graph, after, count,
                         [given = *parameters](aclrtStream on) { return detail::fillElements(given, on); });
}

inline aclError addHostNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count,
                            const HostNodeParams *parameters) {
  return detail::addNode(node, graph, after, count, [given = *parameters](aclrtStream on) {
    return launchHostFunction(on, given.fn, given.userData);
  });
}

/// The memory stays allocated until the program ends, since each launch has to find it at the same address.
inline aclError addAllocationNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count,
                                  AllocationNodeParams *parameters) {
  CU2ASC_TRY(allocate(&parameters->dptr, parameters->bytesize));
  detail::keepForGraph(parameters->dptr);
  return addEmptyNode(node, graph, after, count);
}

inline aclError addReleaseNode(GraphNode *node, Graph graph, const GraphNode *after, size_t count, void * /*pointer*/) {
  return addEmptyNode(node, graph, after, count);
}

inline aclError instantiateGraph(GraphExec *executable, Graph graph, unsigned long long /*flags*/ = 0) {
  detail::Executable made;
  std::vector<bool> placed(graph->nodes.size());
  const auto isPlaced = [&](size_t index) -> bool { return placed[index]; };
  while (made.nodes.size() < placed.size()) {
    const size_t before = made.nodes.size();
    for (const auto &node : graph->nodes) {
      if (placed[node->index] || !std::all_of(node->after.begin(), node->after.end(), isPlaced)) continue;
      placed[node->index] = true;
      made.nodes.push_back(*node);
    }
    if (made.nodes.size() == before) return track(kErrorInvalidValue); // The edges form a cycle.
  }
  return answer(executable, new detail::Executable(std::move(made)));
}

inline aclError instantiateGraph(GraphExec *executable, Graph graph, GraphNode *, char *, size_t) {
  return instantiateGraph(executable, graph);
}

inline aclError updateKernelNode(GraphExec executable, GraphNode node, const KernelNodeParams *parameters) {
  const Work work = detail::kernelWork(*parameters);
  for (detail::Node &own : executable->nodes) {
    if (own.index != node->index || !work) continue;
    own.work = work;
    return ACL_SUCCESS;
  }
  return track(kErrorInvalidValue);
}

inline aclError launchGraph(GraphExec executable, aclrtStream stream) {
  for (const detail::Node &node : executable->nodes) CU2ASC_TRY(submit(stream, node.work));
  return ACL_SUCCESS;
}

inline aclError beginCapture(aclrtStream stream, CaptureMode) {
  const detail::LockedStreams streams;
  detail::Stream *state = streams.find(stream);
  if (state == nullptr) return track(kErrorStreamCaptureUnsupported);
  if (state->recording) return track(kErrorIllegalState);
  state->recording = std::make_shared<detail::Recording>();
  return ACL_SUCCESS;
}

inline aclError endCapture(aclrtStream stream, Graph *graph) {
  const auto recording = detail::recordingOf(stream);
  if (!recording) return track(kErrorIllegalState);
  const detail::LockedStreams streams;
  for (auto &entry : streams->created)
    if (entry.second.recording == recording) entry.second.recording = nullptr;
  CU2ASC_TRY(createGraph(graph, 0));
  GraphNode last = nullptr;
  for (const Work &work : *recording) CU2ASC_TRY(detail::addNode(&last, *graph, &last, last ? 1 : 0, work));
  return ACL_SUCCESS;
}

inline aclError getCaptureStatus(aclrtStream stream, CaptureStatus *status) {
  return answer(status, detail::recordingOf(stream) ? kCaptureStatusActive : kCaptureStatusNone);
}

} // namespace cu2asc
