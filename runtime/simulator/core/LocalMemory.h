/// One of a core's own memories, with who last used each 32-byte block and which bits hold no value.
#pragma once

#include "core/Pipes.h"

#include <cstring>
#include <memory>

namespace cu2asc::sim {

inline constexpr uint32_t kBlock = 32;

constexpr uint64_t divideUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t roundUp(uint64_t value, uint64_t unit) { return divideUp(value, unit) * unit; }

struct FreeMemory {
  void operator()(void *memory) const { std::free(memory); }
};

/// An array of zeros whose pages cost nothing until they are used.
template <class T> using ZeroedArray = std::unique_ptr<T[], FreeMemory>;
template <class T> ZeroedArray<T> zeroed(size_t count) {
  ZeroedArray<T> array(static_cast<T *>(std::calloc(count, sizeof(T))));
  if (!array) fail("simulator-limit", "the host is out of memory");
  return array;
}

/// Why a block has bits without a value.
struct Origin {
  enum Kind : uint8_t { NeverWritten, Computed, Filler, Overrun, Raced, Scratch, Blank, Stale };
  Kind kind = NeverWritten;
  bool isBitSet = false; ///< Each bit stands alone, so a word may be partly good.
  SiteId site = 0, rival = 0;
};

class LocalMemory;

/// Checked bytes of a local memory.
struct Span {
  LocalMemory *memory = nullptr;
  uint32_t address = 0, bytes = 0;

  std::byte *data() const;
  template <class T> T *as() const { return reinterpret_cast<T *>(data()); }
  /// A set bit means that the same bit of the data has no value.
  uint8_t *undefined() const;
  Span part(uint32_t offset, uint32_t length) const { return {memory, address + offset, length}; }

  bool isDefined() const;
  void define() const;
  void undefine(const Origin &origin) const;
  void setOrigin(const Origin &origin) const;
  /// The origin for what the current instruction computes from these bytes.
  Origin origin() const;
  /// Copies data and definedness.
  void assign(const Span &source) const;
  /// Reports that `use` meets a byte with no value here.
  [[noreturn]] void failUndefined(std::string_view use) const;
};

class LocalMemory {
public:
  /// In a stamp's site: the access went through a tensor, where the vendor's automatic synchronisation sees it.
  static constexpr SiteId kThroughTensor = 1;

  explicit LocalMemory(Hardware kind);

  /// Forgets the last block's data.
  void reset(bool ticksRestart);

  /// Reports an earlier access that nothing orders with this one. Two copies into one place only spoil the data, which
  /// matters if it is used: then this gives the other copy's site, and otherwise 0.
  SiteId check(Pipe pipe, bool writes, uint32_t address, uint32_t bytes, bool throughTensor = true);
  void stamp(Pipe pipe, bool writes, uint32_t address, uint32_t bytes, Tick tick, SiteId site);

  void stampWord(bool writes, uint32_t address, Tick tick, SiteId site) {
    stampsOf(kPipeS, writes)[address / kBlock] = int64_t{tick} << 32 | site;
    latest_[kPipeS][writes] = tick;
    if (writes) writtenEnd_ = std::max(writtenEnd_, address + kBlock);
  }

  bool hasStamp(Pipe pipe, bool writes, uint32_t address, Tick tick) {
    return stampsOf(pipe, writes)[address / kBlock] >> 32 == tick;
  }

  /// Marks the whole blocks between two addresses that nothing has written since `tick` as left over.
  void spoilOlder(uint32_t start, uint32_t end, Tick tick);

  /// Takes the scalar reads so far to be complete.
  void forgetScalarReads();

  /// Marks the API's scratch area as holding nothing of the program's.
  void spoilFrom(uint32_t address);

  const Hardware kind;
  const uint32_t size;
  const ZeroedArray<std::byte> data;
  const ZeroedArray<uint8_t> undefined;
  const ZeroedArray<uint8_t> doubtful; ///< By block: 0 if `undefined` is sure to be clear, which saves looking.
  const ZeroedArray<Origin> origins;
  const ZeroedArray<uint8_t> isFree; ///< By block: it is in a buffer that a queue of the `TPipe` has not handed out.

private:
  int64_t *stampsOf(int pipe, bool writes) { return &stamps_[(pipe * 2 + writes) * blocks_]; }
  SiteId resolve(Pipe pipe, bool writes, Pipe other, bool otherWrites, uint32_t address, uint32_t bytes,
                 bool throughTensor);
  void reportDeadWrite(uint32_t address, uint32_t bytes);

  const size_t blocks_;
  ZeroedArray<int64_t> stamps_;         ///< Tick and site, by pipe, direction and block.
  ZeroedArray<uint32_t> unfinished_[2]; ///< The bytes of each block that pipe V used since its last barrier.
  Tick latest_[kPipes][2] = {};
  Tick blockStart_ = 0;
  uint32_t writtenEnd_;
};

inline std::byte *Span::data() const { return &memory->data[address]; }

inline uint8_t *Span::undefined() const {
  // The caller may set bits.
  std::fill(&memory->doubtful[address / kBlock], &memory->doubtful[divideUp(address + bytes, kBlock)], 1);
  return &memory->undefined[address];
}

} // namespace cu2asc::sim
