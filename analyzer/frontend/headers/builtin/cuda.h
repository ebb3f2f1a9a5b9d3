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
typedef cudaGraphNode_t CUgraphNode;
typedef cudaGraphExec_t CUgraphExec;
typedef cudaKernel_t CUkernel;
typedef cudaHostFn_t CUhostFn;
typedef cudaUUID_t CUuuid;
__CSC_HANDLE(lib) CUlibrary;
__CSC_HANDLE(ctx) CUcontext;
__CSC_HANDLE(mod) CUmodule;
__CSC_HANDLE(array) CUarray;
typedef struct __align__(64) CUtensorMap_st { cuuint64_t opaque[16]; } CUtensorMap;

#define __CSC_PREFIX CUDA_ERROR_
typedef enum cudaError_enum {
    CUDA_SUCCESS,
    __CSC_NAMES(INVALID_VALUE, OUT_OF_MEMORY, NOT_INITIALIZED, DEINITIALIZED, NO_DEVICE, INVALID_DEVICE,
                INVALID_CONTEXT, NOT_FOUND, NOT_SUPPORTED, UNKNOWN)
    CUDA_ERROR_NOT_READY = 600
} CUresult;
#undef __CSC_PREFIX

#define __CSC_PREFIX CU_DEVICE_ATTRIBUTE_
enum CUdevice_attribute {
    __CSC_NAMES(MAX_THREADS_PER_BLOCK, MAX_SHARED_MEMORY_PER_BLOCK, WARP_SIZE, MULTIPROCESSOR_COUNT, CLOCK_RATE,
                COMPUTE_MODE, COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR, VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)
};
#undef __CSC_PREFIX

#define CU_STREAM_LEGACY cudaStreamLegacy
#define CU_STREAM_PER_THREAD cudaStreamPerThread
enum CUstream_flags { CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING };
enum CUevent_flags { CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING };
enum CUmemAttach_flags { CU_MEM_ATTACH_GLOBAL = 1, CU_MEM_ATTACH_HOST };
enum CUstreamCaptureMode {
    CU_STREAM_CAPTURE_MODE_GLOBAL, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, CU_STREAM_CAPTURE_MODE_RELAXED
};
enum CUlaunchAttributeID {
    CU_LAUNCH_ATTRIBUTE_IGNORE, CU_LAUNCH_ATTRIBUTE_COOPERATIVE = 2, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION = 4,
    CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6, CU_LAUNCH_ATTRIBUTE_PRIORITY = 8
};
typedef cudaLaunchAttributeValue CUlaunchAttributeValue;
struct CUlaunchAttribute { CUlaunchAttributeID id; char pad[4]; CUlaunchAttributeValue value; };
#define __CSC_LAUNCH_SHAPE unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes
struct CUlaunchConfig { __CSC_LAUNCH_SHAPE; CUstream hStream; CUlaunchAttribute *attrs; unsigned numAttrs; };
struct CUDA_KERNEL_NODE_PARAMS { CUfunction func; __CSC_LAUNCH_SHAPE; void **kernelParams, **extra; };

extern "C" {
CUresult cuMemAlloc(CUdeviceptr *, size_t), cuMemAllocManaged(CUdeviceptr *, size_t, unsigned flags);
CUresult cuMemAllocHost(void **, size_t), cuMemHostAlloc(void **, size_t, unsigned flags);
CUresult cuMemAllocAsync(CUdeviceptr *, size_t, CUstream), cuMemFreeAsync(CUdeviceptr, CUstream);
CUresult cuMemFree(CUdeviceptr), cuMemFreeHost(void *);
CUresult cuMemHostRegister(void *, size_t, unsigned flags), cuMemHostUnregister(void *);
CUresult cuMemHostGetDevicePointer(CUdeviceptr *, void *host, unsigned flags);

#define __CSC_DRIVER_WITH_ASYNC(name, ...) CUresult name(__VA_ARGS__), name##Async(__VA_ARGS__, CUstream);
__CSC_DRIVER_WITH_ASYNC(cuMemcpy, CUdeviceptr, CUdeviceptr, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemcpyHtoD, CUdeviceptr, const void *, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemcpyDtoH, void *, CUdeviceptr, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemcpyPeer, CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemsetD8, CUdeviceptr, unsigned char, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemsetD16, CUdeviceptr, unsigned short, size_t)
__CSC_DRIVER_WITH_ASYNC(cuMemsetD32, CUdeviceptr, unsigned, size_t)

CUresult cuStreamCreate(CUstream *, unsigned flags), cuStreamCreateWithPriority(CUstream *, unsigned flags, int);
CUresult cuStreamDestroy(CUstream), cuStreamSynchronize(CUstream), cuStreamQuery(CUstream), cuCtxSynchronize();
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned flags), cuLaunchHostFunc(CUstream, CUhostFn, void *);
CUresult cuEventCreate(CUevent *, unsigned flags), cuEventRecord(CUevent, CUstream), cuEventDestroy(CUevent);
CUresult cuEventSynchronize(CUevent), cuEventQuery(CUevent), cuEventElapsedTime(float *, CUevent, CUevent);
CUresult cuStreamBeginCapture(CUstream, CUstreamCaptureMode), cuStreamEndCapture(CUstream, CUgraph *);
CUresult cuGraphCreate(CUgraph *, unsigned flags), cuGraphLaunch(CUgraphExec, CUstream);
CUresult cuGraphInstantiate(CUgraphExec *, CUgraph, unsigned long long flags);
CUresult cuGraphAddKernelNode(CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS *);

#define __CSC_DRIVER_LAUNCH CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream
CUresult cuLaunchKernel(__CSC_DRIVER_LAUNCH, void **arguments, void **extra);
CUresult cuLaunchCooperativeKernel(__CSC_DRIVER_LAUNCH, void **arguments);
CUresult cuLaunchKernelEx(const CUlaunchConfig *, CUfunction, void **arguments, void **extra);
}

#define __CSC_DRIVER_CALL(name) template <class... Arguments> CUresult cu##name(Arguments...);
__CSC_EACH(__CSC_DRIVER_CALL, Init, DriverGetVersion, GetErrorString, GetErrorName, DeviceGet, DeviceGetCount,
           DeviceGetName, DeviceGetAttribute, DeviceTotalMem, DevicePrimaryCtxRetain, DevicePrimaryCtxRelease)
__CSC_EACH(__CSC_DRIVER_CALL, CtxCreate, CtxDestroy, CtxGetCurrent, CtxSetCurrent, CtxPushCurrent, CtxPopCurrent,
           ModuleLoad, ModuleLoadData, ModuleLoadDataEx, ModuleUnload, ModuleGetFunction)
__CSC_EACH(__CSC_DRIVER_CALL, LibraryGetKernel, KernelGetFunction, FuncSetAttribute, MemGetInfo, GraphDestroy,
           GraphExecDestroy, TensorMapEncodeTiled)
