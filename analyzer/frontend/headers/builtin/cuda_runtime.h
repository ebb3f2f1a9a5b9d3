// The runtime's host API, as of CUDA 13.0. Calls that allocate, copy, launch or wait have their true parameters, which
// the model reads; the others take anything.
#pragma once
#pragma clang system_header
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000
#define CUDARTAPI
#define CUDART_CB

#include "driver_types.h"

extern "C" {
cudaError_t cudaDeviceSynchronize(), cudaDeviceReset(), cudaGetLastError(), cudaPeekAtLastError();
const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);
cudaError_t cudaSetDevice(int), cudaGetDevice(int *), cudaGetDeviceCount(int *);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int device);
cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int device);

cudaError_t cudaMalloc(void **, size_t), cudaMallocHost(void **, size_t), cudaHostAlloc(void **, size_t, unsigned);
cudaError_t cudaMallocManaged(void **, size_t, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaMallocPitch(void **, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMallocAsync(void **, size_t, cudaStream_t);
cudaError_t cudaMallocFromPoolAsync(void **, size_t, cudaMemPool_t, cudaStream_t);
cudaError_t cudaFree(void *), cudaFreeHost(void *), cudaFreeAsync(void *, cudaStream_t), cudaFreeArray(cudaArray_t);
cudaError_t cudaHostRegister(void *, size_t, unsigned flags), cudaHostUnregister(void *);
cudaError_t cudaHostGetDevicePointer(void **, void *host, unsigned flags);

#define __CSC_WITH_ASYNC(name, ...) cudaError_t name(__VA_ARGS__), name##Async(__VA_ARGS__, cudaStream_t stream = 0);
__CSC_WITH_ASYNC(cudaMemcpy, void *, const void *, size_t, cudaMemcpyKind)
__CSC_WITH_ASYNC(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t width, size_t height, cudaMemcpyKind)
__CSC_WITH_ASYNC(cudaMemcpy3D, const cudaMemcpy3DParms *)
__CSC_WITH_ASYNC(cudaMemcpyPeer, void *, int, const void *, int, size_t)
__CSC_WITH_ASYNC(cudaMemset, void *, int, size_t)
__CSC_WITH_ASYNC(cudaMemset2D, void *, size_t pitch, int, size_t width, size_t height)
__CSC_WITH_ASYNC(cudaMemset3D, cudaPitchedPtr, int, cudaExtent)
cudaError_t cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation, unsigned flags, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocation);

cudaError_t cudaStreamCreate(cudaStream_t *), cudaStreamCreateWithFlags(cudaStream_t *, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *, unsigned flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t), cudaStreamSynchronize(cudaStream_t), cudaStreamQuery(cudaStream_t);
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned flags = 0);
cudaError_t cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void *, unsigned flags);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *, size_t = 0, unsigned flags = cudaMemAttachSingle);
cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode);
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t *);
cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void *), cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
cudaError_t cudaEventCreate(cudaEvent_t *), cudaEventCreateWithFlags(cudaEvent_t *, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t = 0, unsigned flags = 0);
cudaError_t cudaEventDestroy(cudaEvent_t), cudaEventSynchronize(cudaEvent_t), cudaEventQuery(cudaEvent_t);
cudaError_t cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *kernel, void **arguments);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *, const void *kernel), cudaGetKernel(cudaKernel_t *, const void *kernel);

#define __CSC_NODE(name, ...)                                                                                          \
    cudaError_t cudaGraphAdd##name(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *, size_t, ##__VA_ARGS__);
__CSC_NODE(KernelNode, const cudaKernelNodeParams *) __CSC_NODE(MemsetNode, const cudaMemsetParams *)
__CSC_NODE(MemcpyNode, const cudaMemcpy3DParms *) __CSC_NODE(HostNode, const cudaHostNodeParams *)
__CSC_NODE(MemcpyNode1D, void *, const void *, size_t, cudaMemcpyKind)
__CSC_NODE(EmptyNode) __CSC_NODE(ChildGraphNode, cudaGraph_t)

cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind), cudaCreateChannelDescHalf();
inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline cudaPitchedPtr make_cudaPitchedPtr(void *data, size_t pitch, size_t x, size_t y) { return {data, pitch, x, y}; }
}

cudaError_t cudaEventCreate(cudaEvent_t *, unsigned flags);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
template <class T> cudaError_t cudaMalloc(T **, size_t);
template <class T> cudaError_t cudaMallocHost(T **, size_t, unsigned flags = 0);
template <class T> cudaError_t cudaHostAlloc(T **, size_t, unsigned flags);
template <class T> cudaError_t cudaMallocManaged(T **, size_t, unsigned flags = cudaMemAttachGlobal);
template <class T> cudaError_t cudaMallocPitch(T **, size_t *pitch, size_t width, size_t height);
template <class T> cudaError_t cudaMallocAsync(T **, size_t, cudaStream_t);
template <class T> cudaError_t cudaMallocAsync(T **, size_t, cudaMemPool_t, cudaStream_t);
template <class T> cudaError_t cudaMallocFromPoolAsync(T **, size_t, cudaMemPool_t, cudaStream_t);
template <class T> cudaError_t cudaHostGetDevicePointer(T **, void *host, unsigned flags);
template <class T> cudaError_t cudaGetSymbolAddress(void **, const T &symbol);
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *, size_t, size_t offset = 0,
                               cudaMemcpyKind = cudaMemcpyHostToDevice);
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *, size_t, size_t offset = 0,
                                    cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = 0);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *, const T &symbol, size_t, size_t offset = 0,
                                 cudaMemcpyKind = cudaMemcpyDeviceToHost);
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *, const T &symbol, size_t, size_t offset = 0,
                                      cudaMemcpyKind = cudaMemcpyDeviceToHost, cudaStream_t = 0);

// A kernel is passed as a `const void *`, or as itself.
#define __CSC_TAKES_KERNEL(name, before, ...)                                                                          \
    extern "C" cudaError_t name(before const void *kernel, __VA_ARGS__);                                               \
    template <class Kernel> cudaError_t name(before Kernel *kernel, __VA_ARGS__);
#define __CSC_COUNT int *count,
__CSC_TAKES_KERNEL(cudaLaunchKernel, , dim3 grid, dim3 block, void **, size_t shared = 0, cudaStream_t = 0)
__CSC_TAKES_KERNEL(cudaLaunchCooperativeKernel, , dim3 grid, dim3 block, void **, size_t shared = 0, cudaStream_t = 0)
__CSC_TAKES_KERNEL(cudaFuncSetAttribute, , cudaFuncAttribute, int)
__CSC_TAKES_KERNEL(cudaFuncSetCacheConfig, , cudaFuncCache)
__CSC_TAKES_KERNEL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, __CSC_COUNT, int block, size_t shared)
__CSC_TAKES_KERNEL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, __CSC_COUNT, int block, size_t, unsigned)
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, Kernel, size_t shared = 0, int limit = 0);
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*kernel)(Parameters...), Arguments &&...);

#define __CSC_RUNTIME_CALL(name) template <class... Arguments> cudaError_t cuda##name(Arguments...);
#define __CSC_RUNTIME_CALLS(...) __CSC_EACH(__CSC_RUNTIME_CALL, __VA_ARGS__)
__CSC_RUNTIME_CALLS(SetDeviceFlags, GetDeviceFlags, ChooseDevice, DriverGetVersion, RuntimeGetVersion, DeviceSetLimit,
                    DeviceGetLimit, DeviceSetCacheConfig, DeviceSetSharedMemConfig, DeviceGetStreamPriorityRange,
                    DeviceCanAccessPeer, DeviceEnablePeerAccess, DeviceDisablePeerAccess, DeviceGetPCIBusId)
__CSC_RUNTIME_CALLS(FuncGetAttributes, FuncSetSharedMemConfig, PointerGetAttributes, MemGetInfo, GetSymbolSize,
                    OccupancyMaxPotentialBlockSizeVariableSMem, OccupancyAvailableDynamicSMemPerBlock,
                    OccupancyMaxActiveClusters, OccupancyMaxPotentialClusterSize, CtxResetPersistingL2Cache)
__CSC_RUNTIME_CALLS(Malloc3D, MallocArray, Malloc3DArray, MallocMipmappedArray, FreeMipmappedArray,
                    GetMipmappedArrayLevel, ArrayGetInfo, GetChannelDesc, MemcpyToArray, MemcpyFromArray,
                    Memcpy2DToArray, Memcpy2DFromArray, Memcpy2DToArrayAsync, Memcpy2DFromArrayAsync)
__CSC_RUNTIME_CALLS(CreateTextureObject, DestroyTextureObject, CreateSurfaceObject, DestroySurfaceObject,
                    DeviceGetDefaultMemPool, DeviceGetMemPool, MemPoolCreate, MemPoolDestroy, MemPoolSetAttribute,
                    MemPoolGetAttribute, MemPoolTrimTo, MemPoolSetAccess, DeviceGetP2PAttribute)
__CSC_RUNTIME_CALLS(IpcGetMemHandle, IpcOpenMemHandle, IpcCloseMemHandle, IpcGetEventHandle, IpcOpenEventHandle,
                    StreamIsCapturing, StreamGetCaptureInfo, StreamSetAttribute, StreamGetFlags, StreamGetPriority,
                    ThreadExchangeStreamCaptureMode, ProfilerStart, ProfilerStop)
__CSC_RUNTIME_CALLS(GraphCreate, GraphDestroy, GraphClone, GraphInstantiate, GraphInstantiateWithFlags, GraphUpload,
                    GraphExecDestroy, GraphExecUpdate, GraphGetNodes, GraphNodeGetType, GraphKernelNodeGetParams,
                    GraphKernelNodeSetParams, GraphExecKernelNodeSetParams)
// CUDA 13 added the data of each edge, ahead of the count.
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *, size_t);
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *, const void *, size_t);
__CSC_RUNTIME_CALLS(GraphicsMapResources, GraphicsUnmapResources, GraphicsUnregisterResource,
                    GraphicsResourceGetMappedPointer, GraphicsSubResourceGetMappedArray, GraphicsResourceSetMapFlags,
                    GraphicsGLRegisterBuffer, GraphicsGLRegisterImage)
