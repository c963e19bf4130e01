// The driver API's look-up by name, launch and virtual memory, device queries and error texts.
#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) \
    if (!(__VA_ARGS__)) printf("FAIL line %d\n", __LINE__), exit(1)

#include <cuda.h>

extern "C" __global__ void fill(int *v, int value) { v[threadIdx.x] = value; }

int main() {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction function;
    CUdeviceptr v;
    int value = 9, got[4] = {};
    void *arguments[] = {&v, &value};
    cuInit(0);
    cuDeviceGet(&device, 0);
    cuCtxCreate(&context, 0, device);
    cuModuleLoadData(&module, "");
    REQUIRE(cuModuleGetFunction(&function, module, "absent") == CUDA_ERROR_NOT_FOUND);
    REQUIRE(cuModuleGetFunction(&function, module, "fill") == CUDA_SUCCESS);
    CUmemAllocationProp where = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc access = {where.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle allocation;
    size_t bytes = 0;
    cuMemGetAllocationGranularity(&bytes, &where, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    cuMemAddressReserve(&v, bytes, 0, 0, 0);
    cuMemCreate(&allocation, bytes, &where, 0);
    cuMemMap(v, bytes, 0, allocation, 0);
    cuMemSetAccess(v, bytes, &access, 1);
    cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr);
    cuMemcpyDtoH(got, v, sizeof got);
    REQUIRE(got[3] == 9);

    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0);
    const cudaError_t error = cudaSetDevice(99);
    printf("%s %d %d %d: %s, %s\n", properties.name, properties.multiProcessorCount, value, CUDART_VERSION,
           cudaGetErrorName(error), cudaGetErrorString(error));
    printf("PASS\n");
}
