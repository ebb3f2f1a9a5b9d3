// Each group of rows names its source. "Header" is the comment above the call in CUDA 13.0's cuda_runtime_api.h or
// cuda.h, "sync page" is "API synchronization behavior" in the runtime's manual, and "measured" is
// testdata/benchmark/runtime_waits.cu, whose results are in docs/host.md.
#include "analyzer/model/knowledge/host_api_rows.h"

#define COPY "target source size"
#define COPY_2D "target target_pitch source source_pitch size rows direction"
#define FILL "target - size"
#define FILL_2D "target target_pitch - size rows"
#define NODE "result graph nodes count"

const ApiRow host_api_rows[] = {
    // Header. Measured: no allocation waits.
    {"cudaMalloc cuMemAlloc", EFFECT_ALLOCATE, "result size", MEMORY_DEVICE},
    {"cudaMallocPitch cudaMallocArray cudaMalloc3DArray cuMemAllocPitch", EFFECT_ALLOCATE, "result", MEMORY_DEVICE},
    {"cudaMallocManaged cuMemAllocManaged", EFFECT_ALLOCATE, "result size", MEMORY_MANAGED},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", EFFECT_ALLOCATE, "result size", MEMORY_PINNED},
    {"cudaMallocAsync cudaMallocFromPoolAsync cuMemAllocAsync cuMemAllocFromPoolAsync", EFFECT_ALLOCATE,
     "result size ... stream", MEMORY_STREAM_ORDERED},
    {"cudaIpcOpenMemHandle cuIpcOpenMemHandle", EFFECT_ALLOCATE, "result", MEMORY_PEER},
    {"cudaHostRegister cuMemHostRegister", EFFECT_PIN, "target"},
    {"cudaHostGetDevicePointer cuMemHostGetDevicePointer cudaGetSymbolAddress", EFFECT_ALIAS, "result source"},

    // Header: cudaFree may wait, except for a stream-ordered allocation or a null pointer. Measured: it does, for all
    // streams, and so do the others, of which the header says nothing.
    {"cudaFree cudaFreeArray cudaFreeMipmappedArray cuMemFree", EFFECT_FREE, "target", MEMORY_DEVICE},
    {"cudaFreeHost cuMemFreeHost", EFFECT_FREE, "target", MEMORY_PINNED},
    {"cudaHostUnregister cuMemHostUnregister", EFFECT_WAIT, ""},
    {"cudaFreeAsync cuMemFreeAsync", EFFECT_FREE, "target stream", MEMORY_STREAM_ORDERED},

    // Header for the bytes; sync page for which of them block the host, which host/transfers.c works out.
    {"cudaMemcpy", EFFECT_TRANSFER, COPY " direction"},
    {"cudaMemcpyAsync", EFFECT_TRANSFER, COPY " direction stream"},
    {"cudaMemcpy2D", EFFECT_TRANSFER, COPY_2D},
    {"cudaMemcpy2DAsync", EFFECT_TRANSFER, COPY_2D " stream"},
    {"cudaMemcpy3D", EFFECT_TRANSFER, "copy_parameters"},
    {"cudaMemcpy3DAsync", EFFECT_TRANSFER, "copy_parameters stream"},
    {"cudaMemcpyToSymbol", EFFECT_TRANSFER, COPY " target_offset direction"},
    {"cudaMemcpyToSymbolAsync", EFFECT_TRANSFER, COPY " target_offset direction stream"},
    {"cudaMemcpyFromSymbol", EFFECT_TRANSFER, COPY " source_offset direction"},
    {"cudaMemcpyFromSymbolAsync", EFFECT_TRANSFER, COPY " source_offset direction stream"},
    // Of an array, which is written in parts that have no address, only the other side is followed.
    {"cudaMemcpyToArray", EFFECT_TRANSFER, "- - - source size direction"},
    {"cudaMemcpyToArrayAsync", EFFECT_TRANSFER, "- - - source size direction stream"},
    {"cudaMemcpyFromArray", EFFECT_TRANSFER, "target - - - size direction"},
    {"cudaMemcpyFromArrayAsync", EFFECT_TRANSFER, "target - - - size direction stream"},
    {"cudaMemcpy2DToArray", EFFECT_TRANSFER, "- - - source source_pitch size rows direction"},
    {"cudaMemcpy2DToArrayAsync", EFFECT_TRANSFER, "- - - source source_pitch size rows direction stream"},
    {"cudaMemcpy2DFromArray", EFFECT_TRANSFER, "target target_pitch - - - size rows direction"},
    {"cudaMemcpy2DFromArrayAsync", EFFECT_TRANSFER, "target target_pitch - - - size rows direction stream"},
    {"cudaMemset cuMemsetD8", EFFECT_TRANSFER, FILL},
    {"cudaMemsetAsync cuMemsetD8Async", EFFECT_TRANSFER, FILL " stream"},
    {"cudaMemset2D", EFFECT_TRANSFER, FILL_2D},
    {"cudaMemset2DAsync", EFFECT_TRANSFER, FILL_2D " stream"},
    {"cudaMemset3D", EFFECT_TRANSFER, FILL},
    {"cudaMemset3DAsync", EFFECT_TRANSFER, FILL " stream"},
    {"cuMemsetD16", EFFECT_TRANSFER, FILL, .element_size = 2},
    {"cuMemsetD16Async", EFFECT_TRANSFER, FILL " stream", .element_size = 2},
    {"cuMemsetD32", EFFECT_TRANSFER, FILL, .element_size = 4},
    {"cuMemsetD32Async", EFFECT_TRANSFER, FILL " stream", .element_size = 4},
    {"cuMemcpy", EFFECT_TRANSFER, COPY, .direction = DIRECTION_INFERRED},
    {"cuMemcpyAsync", EFFECT_TRANSFER, COPY " stream", .direction = DIRECTION_INFERRED},
    {"cuMemcpyHtoD", EFFECT_TRANSFER, COPY, .direction = HOST_TO_DEVICE},
    {"cuMemcpyHtoDAsync", EFFECT_TRANSFER, COPY " stream", .direction = HOST_TO_DEVICE},
    {"cuMemcpyDtoH", EFFECT_TRANSFER, COPY, .direction = DEVICE_TO_HOST},
    {"cuMemcpyDtoHAsync", EFFECT_TRANSFER, COPY " stream", .direction = DEVICE_TO_HOST},
    {"cuMemcpyDtoD", EFFECT_TRANSFER, COPY, .direction = DEVICE_TO_DEVICE},
    {"cuMemcpyDtoDAsync", EFFECT_TRANSFER, COPY " stream", .direction = DEVICE_TO_DEVICE},

    // Header: cudaMemcpyPeer does not block the host, and is serialized with all work on its devices.
    {"cudaMemcpyPeer cuMemcpyPeer", EFFECT_PEER_COPY, "target - source - size", .direction = DEVICE_TO_DEVICE},
    {"cudaMemcpyPeerAsync cuMemcpyPeerAsync", EFFECT_TRANSFER, "target - source - size stream",
     .direction = DEVICE_TO_DEVICE},

    // Header. Measured: a record or a wait in the legacy stream orders the blocking streams, as any work there does.
    {"cudaStreamCreate", EFFECT_CREATE_STREAM, "result"},
    {"cudaStreamCreateWith* cuStreamCreate cuStreamCreateWithPriority", EFFECT_CREATE_STREAM, "result flags"},
    {"cudaEventCreate cudaEventCreateWithFlags cuEventCreate", EFFECT_CREATE_EVENT, "result"},
    {"cudaEventRecord cudaEventRecordWithFlags cuEventRecord cuEventRecordWithFlags", EFFECT_RECORD, "event stream"},
    {"cudaLaunchHostFunc cudaStreamAddCallback cuLaunchHostFunc cuStreamAddCallback", EFFECT_CALLBACK, "stream"},
    {"cuStreamWriteValue??", EFFECT_CALLBACK, "stream"},
    {"cudaStreamWaitEvent cuStreamWaitEvent", EFFECT_STREAM_WAIT, "stream event"},
    {"cuStreamWaitValue?? cuStreamBatchMemOp", EFFECT_STREAM_WAIT, "stream"},
    {"cudaWaitExternalSemaphoresAsync cuWaitExternalSemaphoresAsync", EFFECT_STREAM_WAIT, "- - - stream"},
    {"cudaStreamSynchronize cuStreamSynchronize", EFFECT_WAIT, "stream"},
    {"cudaEventSynchronize cuEventSynchronize", EFFECT_WAIT, "event"},
    {"cudaStreamQuery cuStreamQuery", EFFECT_QUERY, "stream"},
    {"cudaEventQuery cuEventQuery", EFFECT_QUERY, "event"},
    {"cudaDeviceSynchronize cudaThreadSynchronize cuCtxSynchronize", EFFECT_WAIT, ""},
    {"cudaDeviceReset cudaThreadExit cuCtxDestroy", EFFECT_WAIT, ""},
    {"cudaMemPrefetchAsync cuMemPrefetchAsync", EFFECT_WORK, "... stream"},
    {"cudaSetDevice", EFFECT_SET_DEVICE, "device"},
    {"cudaGetDevice", EFFECT_GET_DEVICE, "result"},
    {"cuCtxCreate cuCtxSetCurrent cuCtxPushCurrent cuCtxPopCurrent", EFFECT_SET_DEVICE, ""},

    // Header, for graphs. An executable graph stands for the graph that it was made from.
    {"cudaStreamBeginCapture cuStreamBeginCapture", EFFECT_BEGIN_CAPTURE, "stream"},
    {"cudaStreamBeginCaptureToGraph cuStreamBeginCaptureToGraph", EFFECT_BEGIN_CAPTURE, "stream graph"},
    {"cudaStreamEndCapture cuStreamEndCapture", EFFECT_END_CAPTURE, "stream result"},
    {"cudaGraphCreate cuGraphCreate", EFFECT_CREATE_GRAPH, "result"},
    {"cudaGraphInstantiate* cuGraphInstantiate* cudaGraphClone cuGraphClone", EFFECT_ALIAS, "result source"},
    {"cudaGraphLaunch cuGraphLaunch", EFFECT_LAUNCH_GRAPH, "graph stream"},
    {"cudaGraphAddMemcpyNode1D", EFFECT_TRANSFER, NODE " " COPY " direction"},
    {"cudaGraphAddMemcpyNode", EFFECT_TRANSFER, NODE " copy_parameters"},
    {"cudaGraphAddMemsetNode", EFFECT_TRANSFER, NODE " fill_parameters"},
    {"cudaGraphAddChildGraphNode cuGraphAddChildGraphNode", EFFECT_ADD_NODE, NODE " source"},
    {"cu*GraphAddKernelNode cu*GraphAddEmptyNode cu*GraphAddHostNode", EFFECT_ADD_NODE, NODE},
    {"cudaGraphAddDependencies cuGraphAddDependencies", EFFECT_ADD_EDGES, "graph source target ... count"},
    {"cu*GraphAdd* cu*Graph*SetParams* cu*GraphExecUpdate cu*GraphRemoveDependencies cu*GraphDestroyNode "
     "cu*GraphNodeSetEnabled cu*StreamUpdateCaptureDependencies",
     EFFECT_CHANGE_GRAPH, ""},

    // Sync page: of the copies and fills that are left, only those with no stream may block.
    {"cudaMemcpy*Async cuMemcpy*Async cuMemset*Async", EFFECT_NOT_MODELLED, ""},
    {"cudaMemcpy* cuMemcpy* cuMemset* cuda*Synchronize", EFFECT_UNSEEN, ""},
    // Header: the rest neither queue work on buffers nor wait.
    {"cuda[A-Z]* cu[A-Z]*", EFFECT_NONE, ""},

    // cuBLAS's manual: calls run in the handle's stream, at first the default one. In host pointer mode, those that
    // give a scalar block until they have it. The Set and Get calls copy, and cublasDestroy waits for the device.
    {"cublasCreate cufftCreate cufftPlan[123]d cufftPlanMany curandCreateGenerator", EFFECT_CREATE_HANDLE, "result"},
    {"cublasSetStream cufftSetStream curandSetStream __csc_set_handle_stream", EFFECT_SET_HANDLE, "handle stream"},
    {"cublasSetPointerMode", EFFECT_SET_HANDLE, "handle flags"},
    {"cublasGetStream", EFFECT_GET_HANDLE_STREAM, "handle result"},
    {"cublasDestroy", EFFECT_WAIT, ""},
    {"cublasSetVector", EFFECT_TRANSFER, "- size source - target", .direction = HOST_TO_DEVICE},
    {"cublasGetVector", EFFECT_TRANSFER, "- size source - target", .direction = DEVICE_TO_HOST},
    {"cublasSetVectorAsync", EFFECT_TRANSFER, "- size source - target - stream", .direction = HOST_TO_DEVICE},
    {"cublasGetVectorAsync", EFFECT_TRANSFER, "- size source - target - stream", .direction = DEVICE_TO_HOST},
    {"cublasSetMatrix", EFFECT_TRANSFER, "- - size source - target", .direction = HOST_TO_DEVICE},
    {"cublasGetMatrix", EFFECT_TRANSFER, "- - size source - target", .direction = DEVICE_TO_HOST},
    {"cublasSetMatrixAsync", EFFECT_TRANSFER, "- - size source - target - stream", .direction = HOST_TO_DEVICE},
    {"cublasGetMatrixAsync", EFFECT_TRANSFER, "- - size source - target - stream", .direction = DEVICE_TO_HOST},
    {"cublas?dot cublas?dot[uc]", EFFECT_REDUCTION, "handle - in - in - target"},
    {"cublas?nrm2 cublas??nrm2 cublas?asum cublas??asum cublasI?amax cublasI?amin", EFFECT_REDUCTION,
     "handle - in - target"},
    {"cublas?axpy", EFFECT_WORK, "handle - - in - out"},
    {"cublas?scal cublas??scal", EFFECT_WORK, "handle - - out"},
    {"cublas?copy", EFFECT_WORK, "handle - in - out"},
    {"cublas?swap", EFFECT_WORK, "handle - out - out"},
    {"cublas?gemv", EFFECT_WORK, "handle - - - - in - in - - out"},
    {"cublas?ger cublas?ger[uc]", EFFECT_WORK, "handle - - - in - in - out"},
    {"cublas?geam", EFFECT_WORK, "handle - - - - - in - - in - out"},
    {"cublas?gemm", EFFECT_WORK, "handle - - - - - - in - in - - out"},
    {"cublas?gemmBatched", EFFECT_WORK, "handle - - - - - - in - in - - in"},
    {"cublas?gemmStridedBatched", EFFECT_WORK, "handle - - - - - - in - - in - - - out"},
    {"cublasGemmEx cublas?gemmEx", EFFECT_WORK, "handle - - - - - - in - - in - - - out"},
    {"cublasGemmBatchedEx", EFFECT_WORK, "handle - - - - - - in - - in - - - in"},
    {"cublasGemmStridedBatchedEx", EFFECT_WORK, "handle - - - - - - in - - - in - - - - out"},
    {"cublas?syrk", EFFECT_WORK, "handle - - - - - in - - out"},
    {"cublas?trsm", EFFECT_WORK, "handle - - - - - - - in - out"},
    {"cublasLtMatmul", EFFECT_WORK, "- - - in - in - - - - out - - - - stream"},
    {"cublasLt* cublasSet* cublasGet*", EFFECT_NONE, ""},

    // cuFFT's manual: a transform runs in the plan's stream. cuRAND's says the same of a generator.
    {"cufftExec?2? cufftXtExec", EFFECT_WORK, "handle in out"},
    {"cufftSet* cufftGet* cufftEstimate* cufftMakePlan*", EFFECT_NONE, ""},
    {"curandGenerate curandGenerateUniform* curandGenerateNormal* curandGenerateLogNormal*", EFFECT_WORK, "handle out"},
    {"curandSet*", EFFECT_NONE, ""},

    // NCCL's manual: a call returns once it is queued in its stream, and a group's streams wait for each other. Which
    // buffer of a rooted collective is used depends on the rank, so only one that every rank uses is listed.
    {"ncclAllReduce ncclAllGather ncclReduceScatter ncclAllToAll ncclAlltoAll", EFFECT_WORK, "in out ... stream"},
    {"ncclBroadcast ncclScatter", EFFECT_WORK, "- out ... stream"},
    {"ncclReduce ncclGather ncclBcast ncclSend", EFFECT_WORK, "in ... stream"},
    {"ncclRecv", EFFECT_WORK, "out ... stream"},
    {"ncclGroupStart", EFFECT_BEGIN_GROUP, ""},
    {"ncclGroupEnd", EFFECT_END_GROUP, ""},
    {"ncclGet* ncclCommCount ncclCommUserRank ncclCommCuDevice ncclCommGetAsyncError", EFFECT_NONE, ""},

    // Our own primitives, which modelled/cusynccheck_host.h describes.
    {"__csc_work", EFFECT_WORK, "stream"},
    {"__csc_work_reads", EFFECT_WORK_USES, "source size flags"},
    {"__csc_work_writes", EFFECT_WORK_USES, "target size flags"},
    {"__csc_work_wait", EFFECT_WAIT, "stream"},
    {"__csc_host_reads", EFFECT_HOST_USE, "source"},
    {"__csc_host_writes", EFFECT_HOST_USE, "target"},
    {"__csc_current_stream", EFFECT_GET_CURRENT_STREAM, "device"},
    {"__csc_set_current_stream", EFFECT_SET_CURRENT_STREAM, "stream"},
    {"__csc_cache_allocate", EFFECT_ALLOCATE, "stream source", MEMORY_CACHED},
    {"__csc_pinned_allocate", EFFECT_ALLOCATE, "", MEMORY_PINNED},
    {"__csc_cache_release", EFFECT_FREE, "target", MEMORY_CACHED},
    {"__csc_cache_keep", EFFECT_KEEP, "source"},
    {"__csc_from_caller", EFFECT_FROM_CALLER, "source"},
    {"thrust::__runner::__run", EFFECT_UNSEEN, ""},
    {"cub::__queue", EFFECT_NOT_MODELLED, ""},
    {"c10::DeviceGuard::DeviceGuard c10::cuda::set_device", EFFECT_SET_DEVICE, ""},
    {"c10::cuda::device_count", EFFECT_NONE, ""},

    // The C and C++ standards.
    {"malloc operator?new", EFFECT_ALLOCATE, "size", MEMORY_PAGEABLE},
    {"calloc", EFFECT_ALLOCATE, "", MEMORY_PAGEABLE},
    {"aligned_alloc", EFFECT_ALLOCATE, "- size", MEMORY_PAGEABLE},
    {"posix_memalign", EFFECT_ALLOCATE, "result - size", MEMORY_PAGEABLE},
    {"free operator?delete", EFFECT_FREE, "target", MEMORY_PAGEABLE},
    {"memcpy memmove", EFFECT_HOST_USE, COPY},
    {"memset", EFFECT_HOST_USE, FILL},
    {"memcmp", EFFECT_HOST_USE, "source - size"},
    {"fread", EFFECT_HOST_USE, "target size"},
    {"fwrite", EFFECT_HOST_USE, "source size"},
    {"basic_istream::read", EFFECT_HOST_USE, "- target"},
    {"basic_ostream::write", EFFECT_HOST_USE, "- source"},
    {"fill fill_n iota generate sort tie", EFFECT_HOST_USE, "target"},
    {"copy copy_n", EFFECT_HOST_USE, "source - target"},
    {"accumulate reduce inner_product partial_sum equal mismatch min_element max_element minmax_element transform "
     "copy_if find find_if count count_if is_sorted",
     EFFECT_HOST_USE, "source"},
    {"atomic::load __atomic_base::load", EFFECT_POLL, "source"},
    {0},
};
