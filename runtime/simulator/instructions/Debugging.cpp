/// Device `printf`, `assert`, `Trap` and `DumpTensor`.
#include "core/Core.h"
#include "core/Guard.h"
#include "core/Numbers.h"
#include "threads/Threads.h"

#include <cstdarg>

namespace cu2asc::sim {
namespace {

void printPrefix() {
  std::printf("[%s Block %ld/%ld] ", core().isCube() ? "AIC" : "AIV",
              identity.block * identity.subBlocks + identity.subBlock, identity.blocks * identity.subBlocks);
}

void checkFormat(const char *format) {
  for (const char *at = std::strchr(format, '%'); at != nullptr; at = std::strchr(at + 1, '%')) {
    const char *start = at;
    at += 1 + std::strspn(at + 1, "l");
    if (*at == '\0' || std::strchr("diuxfFsp%", *at) == nullptr)
      fail("device-language",
           text("device printf has only %d, %i, %u, %x, %f, %s and %p, with no width or precision, not '",
                std::string(start, at + (*at != '\0')), "'"));
  }
}

void dump(const std::byte *data, DataType type, uint32_t label, uint32_t count, const char *memory,
          const uint8_t *undefined) {
  printPrefix();
  std::printf("DumpTensor: desc=%u, data_type=%s, position=%s, dump_size=%u\n[", label, nameOf(type), memory, count);
  withType(type == DataType::UInt64 ? DataType::Int64 : type, [&]<class T>(T) {
    for (size_t i = 0; i < count; ++i) {
      const auto value = widen(loadAs<T>(data + i * sizeof(T)));
      const bool hasValue = undefined == nullptr || undefined[i * sizeof(T)] == 0;
      std::printf("%s%s", i == 0 ? "" : ", ", hasValue ? std::to_string(value).c_str() : "?");
    }
  });
  std::puts("]");
}

} // namespace

extern "C" {

int cu2asc_device_printf(const char *format, ...) {
  if (running != nullptr) {
    checkFormat(format);
    if (!threadsAreRunning()) printPrefix();
  }
  std::va_list arguments;
  va_start(arguments, format);
  const int written = std::vprintf(format, arguments);
  va_end(arguments);
  return written;
}

/// For a debugger: the host's address of a byte of the running core's UB.
void *cu2asc_ub(uint32_t address) { return &core().unified.data[address]; }

int64_t cu2asc_device_clock() { return running != nullptr ? systemCycle() : std::clock(); }

int cu2asc_device_ignore(const char *, ...) { return 0; }

[[noreturn]] void cu2asc_device_assert(const char *condition, const char *, unsigned, const char *) {
  fail("kernel-trap", text("assertion failed: ", condition));
}
}

void trap(const char *why) noexcept { fail("kernel-trap", why); }

void dumpTensor(Local tensor, uint32_t label, uint32_t count) noexcept {
  core().pipes.drain();
  {
    Instruction instruction(kPipeMte3, "DumpTensor");
    instruction.require(tensor, GetPhyType(tensor.position));
    const Span span = instruction.read(tensor, 0, uint64_t{count} * bytesIn(tensor.type));
    dump(span.data(), tensor.type, label, count, nameOf(span.memory->kind), span.undefined());
  }
  core().pipes.drain();
}

void dumpTensor(Global tensor, DataType type, uint32_t label, uint32_t count) noexcept {
  const uint64_t bytes = uint64_t{count} * bytesIn(type);
  Region *region = findRegion(tensor.address);
  if (region == nullptr || !region->live || !region->holds(tensor.address, bytes))
    failOutside(region, tensor.address, bytes, "DumpTensor reads");
  unguard(*region);
  core().pipes.drain();
  dump(reinterpret_cast<const std::byte *>(tensor.address), type, label, count, "GM", nullptr);
}

} // namespace cu2asc::sim
