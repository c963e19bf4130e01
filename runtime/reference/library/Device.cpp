#include "runtime/reference/library/Device.h"

#include "runtime/reference/library/Launch.h"
#include "runtime/reference/library/Memory.h"
#include "world/Recorder.h"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

namespace cu2asc::reference {

constinit thread_local ThreadState cu2ascThread{};

namespace {

/// Below this size a call to the kernel costs more than it saves.
constexpr std::size_t kMappedFrom = std::size_t{64} << 10;

std::string toString(const Triple &index) {
  return '(' + std::to_string(index[0]) + ", " + std::to_string(index[1]) + ", " + std::to_string(index[2]) + ')';
}

std::string &pendingOutput() {
  static auto *const text = new std::string;
  return *text;
}

/// The values of a device `printf`, which the compiler lays out as a struct.
class PackedArguments {
public:
  explicit PackedArguments(const std::byte *start) : start_(start) {}

  template <class T> T next() {
    T value{};
    offset_ = (offset_ + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    if (start_) std::memcpy(static_cast<void *>(&value), start_ + offset_, sizeof(T));
    offset_ += sizeof(T);
    ++count_;
    return value;
  }
  int count() const { return count_; }

private:
  const std::byte *start_;
  std::size_t offset_ = 0;
  int count_ = 0;
};

template <class T> std::string formatted(const std::string &conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// Formats the conversion that `format` points just inside, and moves past it.
std::string formatOne(const char *&format, PackedArguments &arguments) {
  std::string conversion = "%";
  for (; *format != '\0' && std::strchr("-+ #0123456789.*hlzjt", *format); ++format)
    conversion += *format == '*' ? std::to_string(arguments.next<int>()) : std::string(1, *format);
  if (*format == '\0') return conversion;
  const bool isWide = conversion.find_first_of("lzjt") != std::string::npos;
  const char kind = *format++;
  conversion += kind;
  if (std::strchr("aAeEfFgG", kind)) return formatted(conversion, arguments.next<double>());
  if (kind == 's' || kind == 'p') return formatted(conversion, arguments.next<const char *>());
  if (!std::strchr("cdiouxX", kind)) return kind == '%' ? "%" : conversion;
  return isWide ? formatted(conversion, arguments.next<long long>()) : formatted(conversion, arguments.next<int>());
}

} // namespace

const Description &description() {
  static const auto *const decoded = new Description(decodeDescription(cu2ascDescription));
  return *decoded;
}

world::Place placeOf(Site site, std::string note) {
  const SiteDescription &place = description().sites[site];
  return {description().files[place.file], place.line, place.column, std::move(note)};
}

void failAt(Site site, const char *id, const std::string &message, std::vector<world::Place> others) {
  others.insert(others.begin(), placeOf(site));
  flushDeviceOutput();
  world::fail({id,
               message + ", by thread " + toString(cu2ascThread.threadIdx) + " of block " +
                   toString(cu2ascThread.blockIdx) + " in launch " + std::to_string(world::launchCount() + 1) +
                   " of kernel '" + runningKernel().symbol.name + "'",
               "", std::move(others)});
}

std::string describeAccess(Access access, std::size_t bytes) {
  const bool reads = access == Access::Read || access == Access::VolatileRead;
  return (reads ? "read of " : "write of ") + std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
}

[[gnu::destructor]] void flushDeviceOutput() {
  if (pendingOutput().empty()) return;
  std::fwrite(pendingOutput().data(), 1, pendingOutput().size(), stdout);
  pendingOutput().clear();
}

Mapping::Mapping(std::size_t bytes) : bytes_(bytes) {
  if (bytes < kMappedFrom) {
    start_ = std::calloc(bytes + 1, 1);
    return;
  }
  start_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start_ == MAP_FAILED) world::fail({"address-space", "cannot reserve address space to run a kernel"});
}

Mapping::~Mapping() {
  if (bytes_ < kMappedFrom)
    std::free(start_);
  else
    munmap(start_, bytes_);
}

int cu2ascPrint(Site, const char *format, const std::byte *arguments) {
  [[maybe_unused]] static const bool noted = (world::record(world::Notice::DevicePrinted), true);
  PackedArguments packed(arguments);
  while (*format != '\0') {
    if (const char next = *format++; next == '%')
      pendingOutput() += formatOne(format, packed);
    else
      pendingOutput() += next;
  }
  return packed.count();
}

void *cu2ascAllocate(Site, std::size_t bytes) {
  void *memory = allocateRegion(bytes, world::MemoryKind::Device);
  if (Region *region = findRegion(memory)) region->isKernelsOwn = true;
  return memory;
}

void cu2ascFree(Site site, void *pointer) {
  if (pointer && !releaseRegion(pointer)) failAt(site, "cuda-use-after-free", "'free' of memory that is not allocated");
}

std::int64_t cu2ascClock(Site) { return world::readDeviceClock(); }

void cu2ascOutsideArray(Site site, std::ptrdiff_t offset, std::size_t arrayBytes) {
  failAt(site, "cuda-out-of-bounds",
         "access at byte " + std::to_string(offset) + " of an array of " + std::to_string(arrayBytes) + " bytes");
}

void cu2ascAssertionFailed(Site site, const char *condition) {
  failAt(site, "cuda-assert", "assertion '" + std::string(condition) + "' failed");
}

void cu2ascTrap(Site site) { failAt(site, "cuda-assert", "trap"); }

void cu2ascUnsupported(Site site, const char *what) {
  flushDeviceOutput();
  world::fail({"reference-unsupported", "the CUDA reference cannot run " + std::string(what), "", {placeOf(site)}});
}

} // namespace cu2asc::reference
