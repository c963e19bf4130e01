// Declares the parts of CANN 9's ACL that translations use, when `cu2asc check` reads them against older headers.
#pragma once

#include "acl/acl.h"

#define ACL_HOST_REG_MAPPED 2UL
#define ACL_RT_MEM_ATTACH_GLOBAL 1U

enum aclrtDevAttr { ACL_DEV_ATTR_CUBE_CORE_NUM = 102, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201 };

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value);
aclError aclrtHostGetDevicePointer(void *host, void **device, uint32_t flags);
aclError aclrtHostRegisterV2(void *host, uint64_t bytes, uint32_t flags);
aclError aclrtLaunchHostFunc(aclrtStream stream, void (*function)(void *), void *argument);
aclError aclrtMemAllocManaged(void **memory, uint64_t bytes, uint32_t flags);
