/// Device printf, assert and trap. Each core records its calls in its own part of a buffer, and the host prints them.
///
/// `AscendC::printf` cannot serve: it has no width, precision, %e, %g or %c, and puts a prefix on each line.
#pragma once

#include "acl/acl.h"
#include "cu2asc/launch.h"
#include "cu2asc/pipes.h"
#include "cu2asc/print_format.h"
#include "cu2asc/scalar.h"

#include <utility>

#ifndef CU2ASC_PRINT_BYTES
/// Room for the calls of one launch, shared equally by its cores. A call takes 8 bytes, and 8 more for each argument.
#define CU2ASC_PRINT_BYTES (16u << 20)
#endif

namespace cu2asc {
namespace printing {

/// A core's part starts with these words. Records follow: a word of `index << 32 | kFailure | count`, then arguments.
enum HeaderWord : uint32_t { kCores, kWordsUsed, kCallsDropped, kFirstFailurePlusOne, kHeaderWords };
constexpr uint64_t kFailure = 1 << 16;
constexpr uint64_t kBufferWords = CU2ASC_PRINT_BYTES / sizeof(uint64_t);

} // namespace printing

/// The device's half. Every core of the launch must call `Init` first and `Flush` last.
class Printer {
public:
  static constexpr uint32_t kLocalBytes = 1024;

  __aicore__ void Init(AscendC::TPipe &pipe, GM_ADDR address) {
    pipe.InitBuffer(buffer_, kLocalBytes);
    staged_ = buffer_.Get<uint64_t>();
    partWords_ = printing::kBufferWords / static_cast<uint64_t>(AscendC::GetBlockNum());
    part_.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t *>(address) + AscendC::GetBlockIdx() * partWords_);
  }
  __aicore__ void Init(AscendC::TPipe *pipe, GM_ADDR address) { Init(*pipe, address); }

  /// Gives the number of arguments, as CUDA's printf does.
  template <class... Arguments> __aicore__ int32_t Print(int32_t formatIndex, Arguments... arguments) {
    if (StartRecord(formatIndex, sizeof...(arguments), 0)) (Append(Word(arguments)), ...);
    return sizeof...(arguments);
  }

  /// A failed assert, whose message goes to standard error as it stands; or a trap, whose message is empty.
  __aicore__ void Fail(int32_t messageIndex) {
    if (firstFailure_ < 0) firstFailure_ = messageIndex;
    StartRecord(messageIndex, 0, printing::kFailure);
  }

  __aicore__ void Flush() {
    WriteRecords();
    staged_.SetValue(printing::kCores, static_cast<uint64_t>(AscendC::GetBlockNum()));
    staged_.SetValue(printing::kWordsUsed, written_);
    staged_.SetValue(printing::kCallsDropped, dropped_);
    staged_.SetValue(printing::kFirstFailurePlusOne, static_cast<uint64_t>(firstFailure_ + 1));
    WriteStaged(0, printing::kHeaderWords);
  }

private:
  template <class T> __aicore__ static uint64_t Word(T value) {
    if constexpr (std::is_pointer_v<T>)
      return reinterpret_cast<uint64_t>(value);
    else if constexpr (std::is_integral_v<T>)
      return static_cast<uint64_t>(value);
    else
      return convert<Double>(value).bits();
  }

  __aicore__ bool StartRecord(int32_t index, uint32_t count, uint64_t flags) {
    if (dropped_ != 0 || written_ + pending_ + 1 + count > partWords_) {
      ++dropped_;
      return false;
    }
    Append(static_cast<uint64_t>(index) << 32 | flags | count);
    return true;
  }

  __aicore__ void Append(uint64_t word) {
    staged_.SetValue(pending_++, word);
    if (pending_ == kLocalBytes / sizeof(uint64_t)) WriteRecords();
  }

  __aicore__ void WriteRecords() {
    if (pending_ != 0) WriteStaged(written_, pending_);
    written_ += pending_;
    pending_ = 0;
  }

  __aicore__ void WriteStaged(uint64_t offset, uint32_t words) {
    OrderPipes<AscendC::HardEvent::S_MTE3>();
    AscendC::DataCopyPad(part_[offset], staged_, AscendC::DataCopyExtParams{1, words * 8, 0, 0, 0});
    OrderPipes<AscendC::HardEvent::MTE3_S>();
  }

  AscendC::TBuf<AscendC::TPosition::VECOUT> buffer_;
  AscendC::LocalTensor<uint64_t> staged_;
  AscendC::GlobalTensor<uint64_t> part_;
  uint64_t partWords_ = 0, written_ = printing::kHeaderWords, dropped_ = 0;
  uint32_t pending_ = 0;
  int32_t firstFailure_ = -1;
};

/// The host's half. Call `flush` after each launch that was given `address()`.
class PrintBuffer {
public:
  explicit PrintBuffer(const Launch &launch)
      : launch_(launch), words_(reinterpret_cast<uint64_t *>(launch.workspace(CU2ASC_PRINT_BYTES))) {}

  uint8_t *address() const { return reinterpret_cast<uint8_t *>(words_); }

  /// Waits for the launch and prints what it recorded. False if an assert failed or a thread trapped.
  bool flush(const std::vector<const char *> &strings) const {
    using namespace printing;
    if (aclrtSynchronizeStream(launch_.stream) != ACL_SUCCESS) return false;
    const uint64_t cores = read(0, kHeaderWords)[kCores];
    uint64_t dropped = 0, failure = 0;
    for (uint64_t core = 0; core < cores; ++core) {
      const uint64_t start = core * (kBufferWords / cores);
      const std::vector<uint64_t> header = read(start, kHeaderWords);
      if (header[kWordsUsed] > kHeaderWords)
        print(read(start + kHeaderWords, header[kWordsUsed] - kHeaderWords), strings);
      dropped += header[kCallsDropped];
      if (failure == 0) failure = header[kFirstFailurePlusOne];
    }
    return finish(dropped, failure, strings);
  }

protected:
  /// `failure` is 1 more than the index of the first failure's message, or 0.
  static bool finish(uint64_t dropped, uint64_t failure, const std::vector<const char *> &strings) {
    if (dropped != 0) {
      std::fprintf(
          stderr,
          "cu2asc: %llu device printf calls were lost: the buffer is full. Define CU2ASC_PRINT_BYTES above %llu.\n",
          static_cast<unsigned long long>(dropped), static_cast<unsigned long long>(CU2ASC_PRINT_BYTES));
    }
    if (failure != 0) track(*strings.at(failure - 1) != '\0' ? kErrorAssert : kErrorLaunchFailure);
    return failure == 0;
  }

  std::vector<uint64_t> read(uint64_t start, uint64_t count) const {
    std::vector<uint64_t> words(count);
    const size_t bytes = count * sizeof(uint64_t);
    if (aclrtMemcpy(words.data(), bytes, words_ + start, bytes, ACL_MEMCPY_DEVICE_TO_HOST) != ACL_SUCCESS)
      launch_.refuse("the output of device printf could not be read");
    return words;
  }

  static void print(const std::vector<uint64_t> &words, const std::vector<const char *> &strings) {
    std::string sent;
    for (size_t at = 0; at < words.size();) {
      const uint64_t record = words[at++], index = record >> 32, count = record & (printing::kFailure - 1);
      if (index == kLetter) {
        sent += static_cast<char>(words[at++]);
        continue;
      }
      const bool failed = (record & printing::kFailure) != 0;
      const std::string text =
          failed ? strings.at(index)
                 : PrintFormatter(strings, words.data() + at, count, std::exchange(sent, {})).format(index);
      std::fwrite(text.data(), 1, text.size(), failed ? stderr : stdout);
      if (failed && !text.empty() && text.back() != '\n') std::fputc('\n', stderr);
      at += count;
    }
  }

  const Launch &launch_;
  uint64_t *words_;
};

} // namespace cu2asc
