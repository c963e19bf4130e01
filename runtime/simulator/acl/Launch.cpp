/// Every way to start a kernel: `<<<>>>`, twin debugging, and kernel binaries.
#include "acl/Session.h"
#include "ascendc/export.h"
#include "core/Core.h"
#include "core/Guard.h"
#include "core/Scheduler.h"
#include "tikicpulib.h"

#include <deque>
#include <dlfcn.h>
#include <filesystem>
#include <sys/mman.h>
#include <unistd.h>

namespace cu2asc::sim {
namespace {

constexpr uint32_t kMostBlocks = 65535;

/// The argument builder's list, and the values that a launch keeps.
using Values = std::vector<std::vector<std::byte>>;

std::deque<ExportedKernel> &exportedKernels() {
  static auto *const kernels = new std::deque<ExportedKernel>;
  return *kernels;
}

void runOn(Stream *stream, const std::function<void()> &body, uint64_t blocks, uint64_t dynamicBytes = 0) {
  if (blocks == 0 || blocks > kMostBlocks)
    fail("bad-launch", text("a launch has 1 to ", kMostBlocks, " blocks, not ", blocks));
  if (!world::admitPlannedLaunch()) return;
  kernelDevice = stream ? stream->context->device : nullptr;
  isKernelThread = true;
  const std::vector<Region *> regions = runKernel(body, blocks, dynamicBytes);
  isKernelThread = false;
  const Task task(stream, text("kernel '", runningKernel().name, "'"));
  for (Region *region : regions)
    for (const Use use : {Use::Read, Use::Write, Use::Atomic})
      task.use(*region, use, std::exchange(region->touched[static_cast<size_t>(use)], {}));
}

/// A handle is the kernel's address.
aclError findKernel(const void *function, const ExportedKernel *&kernel) {
  const auto found = std::ranges::find(exportedKernels(), function, &ExportedKernel::address);
  if (found == exportedKernels().end())
    return refuse(ACL_ERROR_RT_INVALID_DEVICE_FUNCTION, "the function is not a loaded kernel");
  kernel = &*found;
  return ACL_SUCCESS;
}

aclError launchPacked(const void *function, uint32_t blocks, aclrtStream stream, const void *packed, size_t bytes) {
  const SessionLock lock;
  const ExportedKernel *kernel;
  CU2ASC_ACL_TRY(findKernel(function, kernel));
  std::vector<void *> arguments;
  size_t offset = 0;
  for (const auto [size, alignment] : kernel->parameters) {
    offset = roundUp(offset, alignment);
    arguments.push_back(static_cast<std::byte *>(const_cast<void *>(packed)) + offset);
    offset += size;
  }
  if (offset > bytes || (packed == nullptr && offset != 0))
    fail("bad-launch",
         text("kernel '", kernel->name, "' takes ", offset, " bytes of arguments, and is given ", packed ? bytes : 0));
  return aclrtLaunchKernelWithArgsArray(kernel->address, blocks, stream, nullptr, arguments.data());
}

} // namespace

int launch(std::function<void()> body, uint64_t blocks, uint64_t dynamicBytes, void *handle) {
  const SessionLock lock;
  Stream *stream;
  if (findStream(handle, stream) != ACL_SUCCESS)
    fail("bad-launch", text("the launch is refused, since ", aclGetRecentErrMsg()));
  runOn(stream, body, blocks, dynamicBytes);
  return ACL_SUCCESS;
}

void runTwin(const std::function<void()> &body, uint32_t blocks) {
  const SessionLock lock;
  isTwinDebugging = true;
  runOn(nullptr, body, blocks);
  isTwinDebugging = false;
}

bool addExportedKernel(ExportedKernel kernel) {
  const SessionLock lock;
  exportedKernels().push_back(std::move(kernel));
  return true;
}

} // namespace cu2asc::sim

using namespace cu2asc::sim;

aclError aclrtBinaryLoadFromFile(const char *path, aclrtBinaryLoadOptions *, aclrtBinHandle *binary) {
  CU2ASC_ACL_REQUIRE(path != nullptr && *path != '\0' && binary != nullptr);
  // It stays loaded, since reports may still name its source lines.
  *binary = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (*binary != nullptr) return ACL_SUCCESS;
  return refuse(ACL_ERROR_INVALID_FILE, text("a kernel binary comes from 'cu2asc cc --cce-aicore-only': ", dlerror()));
}

aclError aclrtBinaryLoadFromData(const void *data, size_t bytes, const aclrtBinaryLoadOptions *,
                                 aclrtBinHandle *binary) {
  CU2ASC_ACL_REQUIRE(data != nullptr && bytes != 0);
  const int file = memfd_create("kernel binary", MFD_CLOEXEC); // Left open, so that no other binary gets its name.
  if (write(file, data, bytes) != static_cast<ssize_t>(bytes))
    return refuse(ACL_ERROR_BAD_ALLOC, "there is no room for the binary");
  return aclrtBinaryLoadFromFile(text("/proc/self/fd/", file).c_str(), nullptr, binary);
}

aclrtBinary aclrtCreateBinary(const void *data, size_t bytes) {
  return data != nullptr ? new std::string_view(static_cast<const char *>(data), bytes) : nullptr;
}

aclError aclrtDestroyBinary(aclrtBinary contents) {
  CU2ASC_ACL_REQUIRE(contents != nullptr);
  delete static_cast<std::string_view *>(contents);
  return ACL_SUCCESS;
}

aclError aclrtBinaryLoad(aclrtBinary contents, aclrtBinHandle *binary) {
  CU2ASC_ACL_REQUIRE(contents != nullptr);
  const std::string_view data = *static_cast<std::string_view *>(contents);
  return aclrtBinaryLoadFromData(data.data(), data.size(), nullptr, binary);
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binary) {
  CU2ASC_ACL_REQUIRE(binary != nullptr);
  return dlclose(binary) == 0 ? ACL_SUCCESS : refuse(ACL_ERROR_RT_INVALID_HANDLE, "the binary is not loaded");
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char *name, aclrtFuncHandle *function) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(binary != nullptr && name != nullptr && function != nullptr);
  void *wanted = nullptr;
  dlinfo(binary, RTLD_DI_LINKMAP, static_cast<void *>(&wanted));
  for (const ExportedKernel &kernel : exportedKernels()) {
    Dl_info info;
    void *owner = nullptr;
    if (std::string_view(kernel.name) != name || dladdr1(kernel.address, &info, &owner, RTLD_DL_LINKMAP) == 0 ||
        owner != wanted)
      continue;
    *function = kernel.address;
    return ACL_SUCCESS;
  }
  return refuse(ACL_ERROR_RT_KERNEL_LOOKUP, text("the binary has no kernel '", name, "'"));
}

aclError aclrtLaunchKernelWithArgsArray(void *function, uint32_t blocks, aclrtStream handle, aclrtLaunchKernelCfg *,
                                        void **arguments) {
  const SessionLock lock;
  const ExportedKernel *kernel;
  Stream *stream;
  CU2ASC_ACL_TRY(findKernel(function, kernel));
  CU2ASC_ACL_TRY(findStream(handle, stream));
  CU2ASC_ACL_REQUIRE(blocks >= 1 && blocks <= kMostBlocks && (arguments != nullptr || kernel->parameters.empty()));
  runOn(stream, [&] { kernel->call(kernel->address, arguments); }, blocks);
  return ACL_SUCCESS;
}

aclError aclrtLaunchKernel(aclrtFuncHandle function, uint32_t blocks, const void *arguments, size_t bytes,
                           aclrtStream stream) {
  const SessionLock lock;
  Region *region = findRegion(arguments);
  const auto address = reinterpret_cast<uintptr_t>(arguments);
  if (bytes != 0 && (region == nullptr || !region->live || region->isOnHost() || !region->holds(address, bytes)))
    failOutside(region, address, bytes, "aclrtLaunchKernel reads its arguments,");
  if (region != nullptr) unguard(*region);
  return launchPacked(function, blocks, stream, arguments, bytes);
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg *, void *arguments, size_t bytes, aclrtPlaceHolderInfo *,
                                       size_t placeholderCount) {
  if (placeholderCount != 0)
    return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the simulator has no argument placeholders");
  return launchPacked(function, blocks, stream, arguments, bytes);
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle *arguments) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(function != nullptr && arguments != nullptr);
  static auto *const lists = new std::deque<Values>; // ACL has no call that frees one.
  *arguments = &lists->emplace_back();
  return ACL_SUCCESS;
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle arguments, void *value, size_t bytes, aclrtParamHandle *parameter) {
  CU2ASC_ACL_REQUIRE(arguments != nullptr && value != nullptr && parameter != nullptr);
  const auto *start = static_cast<const std::byte *>(value);
  *parameter = static_cast<Values *>(arguments)->emplace_back(start, start + bytes).data();
  return ACL_SUCCESS;
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle arguments) {
  CU2ASC_ACL_REQUIRE(arguments != nullptr);
  return ACL_SUCCESS;
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg *config, aclrtArgsHandle arguments, void *) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(arguments != nullptr);
  const ExportedKernel *kernel;
  CU2ASC_ACL_TRY(findKernel(function, kernel));
  Values &values = *static_cast<Values *>(arguments);
  if (!std::ranges::equal(values, kernel->parameters, {}, &Values::value_type::size, &ExportedKernel::Parameter::bytes))
    fail("bad-launch",
         text("the arguments differ in number or size from the parameters of kernel '", kernel->name, "'"));
  std::vector<void *> pointers;
  for (std::vector<std::byte> &value : values) pointers.push_back(value.data());
  return aclrtLaunchKernelWithArgsArray(function, blocks, stream, config, pointers.data());
}
