// The common types and calls of the driver API.
#pragma once
#pragma clang system_header
#define __cuda_cuda_h__
#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject, CUmemGenericAllocationHandle;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
typedef cudaFunction_t CUfunction;
typedef cudaGraph_t CUgraph;
typedef cudaUUID_t CUuuid;
__CSC_HANDLE(ctx) CUcontext;
__CSC_HANDLE(mod) CUmodule;
__CSC_HANDLE(array) CUarray;
typedef struct __align__(64) CUtensorMap_st { cuuint64_t opaque[16]; } CUtensorMap;

#define __CSC_PREFIX CUDA_ERROR_
typedef enum cudaError_enum {
    CUDA_SUCCESS,
    __CSC_NAMES(INVALID_VALUE, OUT_OF_MEMORY, NOT_INITIALIZED, DEINITIALIZED, NO_DEVICE, INVALID_DEVICE,
                INVALID_CONTEXT, NOT_FOUND, NOT_READY, NOT_SUPPORTED, UNKNOWN)
} CUresult;
#undef __CSC_PREFIX

#define __CSC_PREFIX CU_DEVICE_ATTRIBUTE_
enum CUdevice_attribute {
    __CSC_NAMES(MAX_THREADS_PER_BLOCK, MAX_SHARED_MEMORY_PER_BLOCK, WARP_SIZE, MULTIPROCESSOR_COUNT, CLOCK_RATE,
                COMPUTE_MODE, COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR, VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)
};
#undef __CSC_PREFIX

#define __CSC_DRIVER_CALL(name) template <class... Arguments> CUresult cu##name(Arguments...);
__CSC_EACH(__CSC_DRIVER_CALL, Init, DriverGetVersion, GetErrorString, GetErrorName, DeviceGet, DeviceGetCount,
           DeviceGetName, DeviceGetAttribute, DeviceTotalMem, DevicePrimaryCtxRetain, DevicePrimaryCtxRelease)
__CSC_EACH(__CSC_DRIVER_CALL, CtxCreate, CtxDestroy, CtxGetCurrent, CtxSetCurrent, CtxPushCurrent, CtxPopCurrent,
           CtxSynchronize, ModuleLoad, ModuleLoadData, ModuleLoadDataEx, ModuleUnload, ModuleGetFunction, LaunchKernel)
__CSC_EACH(__CSC_DRIVER_CALL, MemAlloc, MemFree, MemGetInfo, MemcpyHtoD, MemcpyDtoH, MemcpyDtoD, MemsetD8, MemsetD32,
           StreamCreate, StreamDestroy, StreamSynchronize, TensorMapEncodeTiled)
