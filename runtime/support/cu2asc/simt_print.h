/// Device printf, assert and trap in a SIMT function. Threads take room in one buffer by an atomic, and the host sorts
/// their calls into the order of blocks, barriers and threads.
#pragma once

#include "cu2asc/print.h"
#include "cu2asc/simt/scalar.h"
#include "cu2asc/simt/threads.h"

#include <algorithm>
#include <tuple>

namespace cu2asc {
namespace printing {

/// A thread's record starts with its block, and a word of `barriers passed << 32 | thread`.
constexpr uint64_t kOwnerWords = 2;

} // namespace printing

namespace simt {

class Printer {
public:
  __simt_callee__ inline Printer(__gm__ uint8_t *buffer, const Cursor &at)
      : words_(reinterpret_cast<__gm__ uint64_t *>(buffer)), at_(at) {}

  __simt_callee__ inline void PassBarrier() { ++barriers_; }

  template <class... Arguments> __simt_callee__ inline void Print(int32_t formatIndex, Arguments... arguments) {
    Record(static_cast<uint64_t>(formatIndex) << 32 | sizeof...(arguments), Word(arguments)...);
  }

  __simt_callee__ inline void Fail(int32_t messageIndex) {
    asc_atomic_cas(words_ + printing::kFirstFailurePlusOne, uint64_t{0}, static_cast<uint64_t>(messageIndex) + 1);
    Record(static_cast<uint64_t>(messageIndex) << 32 | printing::kFailure);
  }

private:
  template <class T> __simt_callee__ inline static uint64_t Word(T value) {
    if constexpr (std::is_integral_v<T>)
      return static_cast<uint64_t>(value);
    else
      return convert<Double>(value).bits();
  }

  /// A record that does not fit is left out, and so are all later ones.
  template <class... Words> __simt_callee__ inline void Record(Words... words) {
    constexpr uint64_t kCount = printing::kOwnerWords + sizeof...(words);
    const uint64_t start = printing::kHeaderWords + asc_atomic_add(words_ + printing::kWordsUsed, kCount);
    if (start + kCount > printing::kBufferWords) {
      asc_atomic_add(words_ + printing::kCallsDropped, uint64_t{1} << 32 | kCount);
      return;
    }
    __gm__ uint64_t *next = words_ + start;
    *next++ = at_.block;
    *next++ = uint64_t{barriers_} << 32 | at_.thread;
    ((*next++ = words), ...);
  }

  __gm__ uint64_t *words_;
  const Cursor &at_;
  uint32_t barriers_ = 0;
};

} // namespace simt

/// The host's half. `kCallsDropped` holds the calls in its high half, and their words in its low one.
class ThreadPrintBuffer : public PrintBuffer {
public:
  explicit ThreadPrintBuffer(const Launch &launch) : PrintBuffer(launch) {
    constexpr size_t kBytes = printing::kHeaderWords * sizeof(uint64_t);
    if (aclrtMemsetAsync(address(), kBytes, 0, kBytes, launch.stream) != ACL_SUCCESS)
      launch.refuse("the buffer of device printf could not be cleared");
  }

  bool flush(const std::vector<const char *> &strings) const {
    using namespace printing;
    if (aclrtSynchronizeStream(launch_.stream) != ACL_SUCCESS) return false;
    const std::vector<uint64_t> header = read(0, kHeaderWords);
    const uint32_t used = static_cast<uint32_t>(header[kWordsUsed] - header[kCallsDropped]);
    if (used != 0) print(sorted(read(kHeaderWords, used)), strings);
    return finish(header[kCallsDropped] >> 32, header[kFirstFailurePlusOne], strings);
  }

private:
  /// Without the owners' words.
  static std::vector<uint64_t> sorted(const std::vector<uint64_t> &words) {
    const auto endOf = [&](size_t start) {
      return start + printing::kOwnerWords + 1 + (words[start + printing::kOwnerWords] & (printing::kFailure - 1));
    };
    std::vector<std::tuple<uint64_t, uint64_t, size_t>> records;
    for (size_t start = 0; start < words.size(); start = endOf(start))
      records.emplace_back(words[start], words[start + 1], start);
    std::sort(records.begin(), records.end());
    std::vector<uint64_t> result;
    for (const auto &[block, thread, start] : records)
      result.insert(result.end(), words.data() + start + printing::kOwnerWords, words.data() + endOf(start));
    return result;
  }
};

} // namespace cu2asc
