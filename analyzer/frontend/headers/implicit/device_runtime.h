// The runtime calls that device code may make, those that clang puts in place of <<<>>>, and those that later toolkits
// dropped.
#pragma once
#pragma clang system_header

extern "C" {
__CSC_ANY unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
#if CUDART_VERSION >= 10010
__CSC_ANY cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
#endif

__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block, unsigned shared = 0,
                                        cudaStream_t stream = 0);
__device__ cudaError_t cudaDeviceSynchronize(), cudaGetLastError(), cudaPeekAtLastError();
__device__ const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);
__device__ cudaError_t cudaGetDevice(int *), cudaGetDeviceCount(int *);
__device__ cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int device);
__device__ cudaError_t cudaMalloc(void **, size_t), cudaFree(void *);
__device__ cudaError_t cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t = 0);
__device__ cudaError_t cudaMemsetAsync(void *, int, size_t, cudaStream_t = 0);
__device__ cudaError_t cudaStreamCreateWithFlags(cudaStream_t *, unsigned), cudaStreamDestroy(cudaStream_t);
__device__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned);
__device__ cudaError_t cudaEventCreateWithFlags(cudaEvent_t *, unsigned), cudaEventDestroy(cudaEvent_t);
__device__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
__device__ void cudaGridDependencySynchronize(), cudaTriggerProgrammaticLaunchCompletion();
#if CUDART_VERSION >= 12030
__device__ cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
__device__ cudaGraphExec_t cudaGetCurrentGraphExec();
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);
#endif

#if CUDART_VERSION >= 13000
cudaError_t cudaThreadSynchronize(), cudaThreadExit(), cudaThreadSetLimit(cudaLimit, size_t);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
#endif
}

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
#define cudaStreamGraphTailLaunch ((cudaStream_t)5)
#define cudaStreamGraphFireAndForget ((cudaStream_t)6)

// CUDA 13 takes a cudaMemLocation where earlier ones took the number of a device.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int device, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int device);
#endif
