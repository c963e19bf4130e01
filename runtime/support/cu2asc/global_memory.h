/// Scalar access to global memory that is safe when many cores write side by side.
///
/// A plain scalar store dirties a 64-byte line of the core's private cache, and the whole line is written back, so
/// two cores that store into one line lose data. Here stores collect in local memory, and DMA writes their exact bytes.
#pragma once

#include "cu2asc/bits.h"
#include "cu2asc/pipes.h"

namespace cu2asc {
namespace detail {

/// The integer that carries a value of this size. A struct cannot be copied from one address space to another.
template <uint32_t kBytes> struct Word;
template <> struct Word<1> {
  typedef uint8_t Type;
};
template <> struct Word<2> {
  typedef uint16_t __attribute__((may_alias)) Type;
};
template <> struct Word<4> {
  typedef uint32_t __attribute__((may_alias)) Type;
};
template <> struct Word<8> {
  typedef uint64_t __attribute__((may_alias)) Type;
};

/// The smallest range that holds every address added.
struct AddressRange {
  uint64_t first = 0;
  uint64_t bytes = 0;

  __aicore__ inline bool Contains(uint64_t address) const { return address - first < bytes; }

  __aicore__ inline void Add(uint64_t start, uint64_t length) {
    if (bytes == 0) first = start;
    const uint64_t end = first + bytes > start + length ? first + bytes : start + length;
    if (start < first) first = start;
    bytes = end - first;
  }
};

} // namespace detail

/// One core's view of global memory. Values are 1, 2, 4 or 8 bytes long and aligned to their size.
class GlobalMemory {
public:
  /// The local memory that `Init` takes.
  static constexpr uint32_t kLocalBytes = 8192;

  __aicore__ inline GlobalMemory() {}

  __aicore__ inline void Init(AscendC::TPipe &pipe) {
    pipe.InitBuffer(buffer_, kLocalBytes);
    local_ = (__ubuf__ uint8_t *)buffer_.Get<uint8_t>().GetPhyAddr();
    ForgetLines();
  }

  /// Sees every earlier store and atomic of this core.
  template <typename T> __aicore__ inline T Load(const __gm__ T *pointer) {
    using Word = typename detail::Word<sizeof(T)>::Type;
    const uint64_t address = reinterpret_cast<uint64_t>(pointer);
    if (changed_.Contains(address)) {
      const int32_t offset = FindStored(address, sizeof(T));
      if (offset >= 0) return bitCast<T>(*reinterpret_cast<__ubuf__ Word *>(local_ + offset));
    }
    return bitCast<T>(*reinterpret_cast<const __gm__ Word *>(pointer));
  }

  /// `kSite` numbers the kernel's store statements, so that each remembers the line that it last wrote.
  template <uint32_t kSite = 0, typename T> __aicore__ inline void Store(__gm__ T *pointer, T value) {
    using Word = typename detail::Word<sizeof(T)>::Type;
    const uint64_t address = reinterpret_cast<uint64_t>(pointer);
    Site &site = sites_[kSite % kSites];
    const uint32_t offset = static_cast<uint32_t>(address % kLineBytes);
    if (address - offset != site.address) OpenForStore(site, address, sizeof(T));
    *reinterpret_cast<__ubuf__ Word *>(site.local + offset) = bitCast<Word>(value);
    site.dirty[offset / 64] |= MaskOf(address, sizeof(T));
  }

  /// For int32_t, uint32_t, half and float. A core sums its own floats before it adds them to memory.
  template <typename T> __aicore__ inline void AtomicAdd(__gm__ T *pointer, T value) {
    if constexpr (AscendC::IsSameType<T, uint32_t>::value) {
      Update<Operation::Add>(reinterpret_cast<__gm__ int32_t *>(pointer), static_cast<int32_t>(value));
    } else {
      Update<Operation::Add>(pointer, value);
    }
  }

  /// For int32_t, half and float.
  template <typename T> __aicore__ inline void AtomicMin(__gm__ T *pointer, T value) {
    Update<Operation::Min>(pointer, value);
  }

  /// For int32_t, half and float.
  template <typename T> __aicore__ inline void AtomicMax(__gm__ T *pointer, T value) {
    Update<Operation::Max>(pointer, value);
  }

  /// Writes out everything and waits for it. Call it before the kernel ends and before DMA touches the same memory.
  __aicore__ __attribute__((noinline)) inline void Flush() {
    if (lineCount_ == 0) return;
    OrderPipes<AscendC::HardEvent::S_MTE3>();
    for (uint32_t line = 0; line < lineCount_; ++line) WriteBack(line);
    OrderPipes<AscendC::HardEvent::MTE3_S>();
    stagedCount_ = 0;
    ForgetLines();
  }

  /// Makes later loads see what DMA or other cores have written. Those writes must be complete.
  __aicore__ inline void Invalidate() {
    AscendC::GlobalTensor<uint64_t> anywhere;
    AscendC::DataCacheCleanAndInvalid<uint64_t, AscendC::CacheLine::ENTIRE_DATA_CACHE, AscendC::DcciDst::CACHELINE_OUT>(
        anywhere);
    stale_.bytes = 0;
    changed_.bytes = 0;
    for (uint32_t line = 0; line < lineCount_; ++line) changed_.Add(lines_[line].address, kLineBytes);
  }

private:
  static constexpr uint32_t kBlockBytes = 32;
  static constexpr uint32_t kLineBytes = 256;
  static constexpr uint32_t kLines = 28;
  static constexpr uint32_t kStagingOffset = kLines * kLineBytes;
  static constexpr uint32_t kStagingBlocks = (kLocalBytes - kStagingOffset) / kBlockBytes;
  static constexpr uint32_t kMaskWords = kLineBytes / 64;
  static constexpr uint32_t kBucketBits = 6;
  static constexpr uint32_t kBuckets = 1U << kBucketBits;
  static constexpr uint32_t kSites = 8;
  static constexpr uint8_t kNoLine = 0xFF;
  static constexpr uint64_t kNoAddress = 1; ///< No line starts there.

  enum class Operation : uint8_t { Store, Add, Min, Max };
  enum class Element : uint8_t { Byte, Int32, Half, Float };

  /// Pending writes of one kind to 256 bytes. Lines with the same address never have a dirty byte in common.
  struct Line {
    uint64_t address;
    uint64_t dirty[kMaskWords];
    Operation operation;
    Element element;
    uint8_t nextInBucket;
  };

  /// Where a store statement last wrote.
  struct Site {
    uint64_t address;
    __ubuf__ uint8_t *local;
    uint64_t *dirty;
  };

  __aicore__ static inline uint32_t BucketOf(uint64_t address) {
    return static_cast<uint32_t>(address / kLineBytes) * 0x9E3779B1U >> (32 - kBucketBits);
  }

  __aicore__ static inline uint64_t MaskOf(uint64_t address, uint32_t bytes) {
    return ((uint64_t{1} << bytes) - 1) << address % 64;
  }

  __aicore__ inline uint64_t &DirtyWord(uint32_t line, uint64_t address) {
    return lines_[line].dirty[address % kLineBytes / 64];
  }

  __aicore__ inline void ForgetSites() {
    for (uint32_t site = 0; site < kSites; ++site) sites_[site].address = kNoAddress;
  }

  __aicore__ inline void ForgetLines() {
    lineCount_ = 0;
    for (uint32_t bucket = 0; bucket < kBuckets; ++bucket) buckets_[bucket] = kNoLine;
    ForgetSites();
  }

  /// The value's offset in local memory, or -1 once a plain load is sure to give it.
  __aicore__ __attribute__((noinline)) inline int32_t FindStored(uint64_t address, uint32_t bytes) {
    const uint64_t mask = MaskOf(address, bytes);
    const uint32_t offset = static_cast<uint32_t>(address % kLineBytes);
    for (uint32_t line = buckets_[BucketOf(address)]; line != kNoLine; line = lines_[line].nextInBucket) {
      if (lines_[line].address != address - offset) continue;
      const uint64_t dirty = DirtyWord(line, address) & mask;
      if (dirty == 0) continue;
      if (dirty == mask && lines_[line].operation == Operation::Store) {
        return static_cast<int32_t>(line * kLineBytes + offset);
      }
      Flush();
      break;
    }
    if (stale_.Contains(address)) Invalidate();
    return -1;
  }

  /// The line for writes of this kind to the address. `isShared` tells whether another kind has one there too.
  __aicore__ inline uint32_t OpenLine(uint64_t address, uint32_t bytes, Operation operation, Element element,
                                      bool &isShared) {
    const uint64_t lineAddress = address - address % kLineBytes;
    uint8_t &bucket = buckets_[BucketOf(address)];
    uint32_t found = kNoLine;
    bool conflicts = false;
    isShared = false;
    for (uint32_t line = bucket; line != kNoLine; line = lines_[line].nextInBucket) {
      if (lines_[line].address != lineAddress) continue;
      if (lines_[line].operation == operation && lines_[line].element == element) {
        found = line;
      } else {
        isShared = true;
        conflicts = conflicts || (DirtyWord(line, address) & MaskOf(address, bytes)) != 0;
      }
    }
    if (found != kNoLine && !conflicts) return found;
    if (conflicts || lineCount_ == kLines) {
      Flush();
      isShared = false;
    }
    if (isShared) ForgetSites();
    Line &fresh = lines_[lineCount_];
    fresh.address = lineAddress;
    for (uint32_t word = 0; word < kMaskWords; ++word) fresh.dirty[word] = 0;
    fresh.operation = operation;
    fresh.element = element;
    fresh.nextInBucket = bucket;
    bucket = static_cast<uint8_t>(lineCount_);
    changed_.Add(lineAddress, kLineBytes);
    return lineCount_++;
  }

  __aicore__ __attribute__((noinline)) inline void OpenForStore(Site &site, uint64_t address, uint32_t bytes) {
    bool isShared = false;
    const uint32_t line = OpenLine(address, bytes, Operation::Store, Element::Byte, isShared);
    // Beside a pending atomic, every store has to come back here and look for a conflict.
    site.address = isShared ? kNoAddress : lines_[line].address;
    site.local = local_ + line * kLineBytes;
    site.dirty = lines_[line].dirty;
  }

  template <Operation kOperation, typename T> __aicore__ inline void Update(__gm__ T *pointer, T value) {
    constexpr bool kIsInteger = AscendC::IsSameType<T, int32_t>::value;
    constexpr bool kIsFloat = AscendC::IsSameType<T, float>::value;
    static_assert(kIsInteger || kIsFloat || AscendC::IsSameType<T, half>::value, "DMA has no such atomic");
    constexpr Element kElement = kIsInteger ? Element::Int32 : kIsFloat ? Element::Float : Element::Half;
    using Word = typename detail::Word<sizeof(T)>::Type;

    const uint64_t address = reinterpret_cast<uint64_t>(pointer);
    const uint64_t mask = MaskOf(address, sizeof(T));
    bool isShared = false;
    uint32_t line = OpenLine(address, sizeof(T), kOperation, kElement, isShared);
    if ((DirtyWord(line, address) & mask) != 0) {
      if constexpr (kIsInteger || (kIsFloat && kOperation == Operation::Add)) {
        const Word pending = *reinterpret_cast<__ubuf__ Word *>(local_ + line * kLineBytes + address % kLineBytes);
        value = Combine<kOperation>(bitCast<T>(pending), value);
      } else { // A sum of halves depends on each rounding, and the scalar unit may not treat NaN as DMA does.
        Flush();
        line = OpenLine(address, sizeof(T), kOperation, kElement, isShared);
      }
    }
    *reinterpret_cast<__ubuf__ Word *>(local_ + line * kLineBytes + address % kLineBytes) = bitCast<Word>(value);
    DirtyWord(line, address) |= mask;
  }

  template <Operation kOperation> __aicore__ static inline float Combine(float a, float b) { return a + b; }

  template <Operation kOperation> __aicore__ static inline int32_t Combine(int32_t a, int32_t b) {
    if (kOperation == Operation::Add) return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
    return (a < b) == (kOperation == Operation::Min) ? a : b;
  }

  /// The first byte at or after `from` that is dirty (or clean, for 0); `kLineBytes` if there is none.
  template <int kDirty> __aicore__ static inline uint32_t FindByte(const Line &line, uint32_t from) {
    for (; from < kLineBytes; from = (from | 63) + 1) {
      const uint64_t bits = (kDirty ? line.dirty[from / 64] : ~line.dirty[from / 64]) >> from % 64;
      if (bits != 0) return from + static_cast<uint32_t>(AscendC::ScalarGetSFFValue<1>(bits));
    }
    return kLineBytes;
  }

  __aicore__ inline void WriteBack(uint32_t line) {
    switch (lines_[line].element) {
    case Element::Byte: WriteRuns<uint8_t>(line); break;
    case Element::Int32: WriteAtomically<int32_t>(line); break;
    case Element::Half: WriteAtomically<half>(line); break;
    case Element::Float: WriteAtomically<float>(line); break;
    }
    stale_.Add(lines_[line].address, kLineBytes);
  }

  template <typename T> __aicore__ inline void WriteAtomically(uint32_t line) {
    if (lines_[line].operation == Operation::Add) AscendC::SetAtomicAdd<T>();
    if (lines_[line].operation == Operation::Min) AscendC::SetAtomicMin<T>();
    if (lines_[line].operation == Operation::Max) AscendC::SetAtomicMax<T>();
    WriteRuns<T>(line);
    AscendC::SetAtomicNone();
  }

  /// One copy for each run of dirty bytes, and one more if the run starts inside a 32-byte block.
  template <typename T> __aicore__ inline void WriteRuns(uint32_t number) {
    const Line &line = lines_[number];
    for (uint32_t start = FindByte<1>(line, 0); start < kLineBytes; start = FindByte<1>(line, start)) {
      uint32_t end = FindByte<0>(line, start);
      uint32_t source = number * kLineBytes + start;
      if (start % kBlockBytes != 0) {
        const uint32_t blockEnd = (start | (kBlockBytes - 1)) + 1;
        if (blockEnd < end) end = blockEnd;
        source = Stage(source, end - start);
      }
      AscendC::GlobalTensor<T> target;
      target.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(line.address + start));
      AscendC::DataCopyPad(target, buffer_.Get<T>()[source / sizeof(T)],
                           AscendC::DataCopyExtParams{1, end - start, 0, 0, 0});
      start = end;
    }
  }

  /// Copies a few bytes to the start of a block, the only place that DMA can read from, and gives its offset.
  __aicore__ inline uint32_t Stage(uint32_t source, uint32_t bytes) {
    if (stagedCount_ == kStagingBlocks) {
      OrderPipes<AscendC::HardEvent::MTE3_S>();
      stagedCount_ = 0;
    }
    const uint32_t block = kStagingOffset + stagedCount_++ * kBlockBytes;
    if ((source | bytes) % 4 == 0) {
      using Word = detail::Word<4>::Type;
      for (uint32_t at = 0; at < bytes; at += 4) {
        *reinterpret_cast<__ubuf__ Word *>(local_ + block + at) =
            *reinterpret_cast<__ubuf__ Word *>(local_ + source + at);
      }
    } else {
      for (uint32_t at = 0; at < bytes; ++at) local_[block + at] = local_[source + at];
    }
    OrderPipes<AscendC::HardEvent::S_MTE3>();
    return block;
  }

  AscendC::TBuf<AscendC::TPosition::VECOUT> buffer_;
  __ubuf__ uint8_t *local_ = nullptr;
  detail::AddressRange stale_;   ///< Written by our DMA since the core's own cache was last emptied.
  detail::AddressRange changed_; ///< That, and the open lines. A load outside it needs no care.
  uint32_t lineCount_ = 0;
  uint32_t stagedCount_ = 0;
  Site sites_[kSites];
  Line lines_[kLines];
  uint8_t buckets_[kBuckets];
};

} // namespace cu2asc
