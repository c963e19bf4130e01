/// The devices: what they report of themselves, and their access to each other.
#include "acl/Session.h"

using namespace cu2asc::sim;

aclError cu2asc::sim::findDevice(int64_t number, Device *&device) {
  static auto *const devices = [] {
    auto *all = new std::vector<Device>;
    for (int32_t next = 0; next < world::deviceCount(); ++next) all->push_back({next});
    return all;
  }();
  if (number < 0 || number >= std::ssize(*devices))
    return refuse(ACL_ERROR_RT_INVALID_DEVICEID, text("there is no device ", number));
  device = &(*devices)[number];
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t *count) {
  CU2ASC_ACL_REQUIRE(count != nullptr);
  *count = cu2asc::world::deviceCount();
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t number, aclrtDevAttr attribute, int64_t *value) {
  CU2ASC_ACL_REQUIRE(value != nullptr);
  Device *device;
  CU2ASC_ACL_TRY(findDevice(number, device));
  switch (attribute) {
  case ACL_DEV_ATTR_AICORE_CORE_NUM:
  case ACL_DEV_ATTR_CUBE_CORE_NUM: *value = target().cubeCores; break;
  case ACL_DEV_ATTR_VECTOR_CORE_NUM: *value = target().vectorCores; break;
  case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: *value = static_cast<int64_t>(target().globalBytes); break;
  case ACL_DEV_ATTR_L2_CACHE_SIZE: *value = static_cast<int64_t>(target().l2Bytes); break;
  case ACL_DEV_ATTR_NPU_ARCH: *value = target().architecture; break;
  case ACL_DEV_ATTR_WARP_SIZE: *value = target().threads.most != 0 ? kWarpSize : 0; break;
  case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE: *value = target().threads.most; break;
  case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: *value = target().threads.usableUnifiedBytes; break;
  default: *value = 0;
  }
  return ACL_SUCCESS;
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t *value) {
  return aclrtGetDeviceInfo(device,
                            info == ACL_DEVICE_INFO_AI_CORE_NUM ? ACL_DEV_ATTR_AICORE_CORE_NUM
                            : info == ACL_DEVICE_INFO_L2_SIZE   ? ACL_DEV_ATTR_L2_CACHE_SIZE
                                                                : ACL_DEV_ATTR_VECTOR_CORE_NUM,
                            value);
}

aclError aclrtGetRunMode(aclrtRunMode *mode) {
  CU2ASC_ACL_REQUIRE(mode != nullptr);
  *mode = ACL_HOST;
  return ACL_SUCCESS;
}

const char *aclrtGetSocName() { return target().soc.c_str(); }

aclError aclrtGetVersion(int32_t *major, int32_t *minor, int32_t *patch) {
  CU2ASC_ACL_REQUIRE(major != nullptr && minor != nullptr && patch != nullptr);
  *major = ACL_MAJOR_VERSION;
  *minor = ACL_MINOR_VERSION;
  *patch = ACL_PATCH_VERSION;
  return ACL_SUCCESS;
}

aclError aclrtDeviceCanAccessPeer(int32_t *canAccess, int32_t number, int32_t peerNumber) {
  CU2ASC_ACL_REQUIRE(canAccess != nullptr && number != peerNumber);
  Device *device, *peer;
  CU2ASC_ACL_TRY(findDevice(number, device));
  CU2ASC_ACL_TRY(findDevice(peerNumber, peer));
  *canAccess = 1;
  return ACL_SUCCESS;
}

aclError aclrtDeviceEnablePeerAccess(int32_t number, uint32_t flags) {
  const SessionLock lock;
  Device *peer;
  CU2ASC_ACL_TRY(requireContext());
  CU2ASC_ACL_TRY(findDevice(number, peer));
  CU2ASC_ACL_REQUIRE(peer != &currentDevice() && flags == 0);
  currentDevice().peers.insert(peer);
  return ACL_SUCCESS;
}

aclError aclrtDeviceDisablePeerAccess(int32_t number) {
  const SessionLock lock;
  Device *peer;
  CU2ASC_ACL_TRY(requireContext());
  CU2ASC_ACL_TRY(findDevice(number, peer));
  CU2ASC_ACL_REQUIRE(peer != &currentDevice());
  currentDevice().peers.erase(peer);
  return ACL_SUCCESS;
}
