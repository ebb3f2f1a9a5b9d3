// Stands in for a missing <nccl.h>: NCCL's common types and calls.
#pragma once
#pragma clang system_header
#define NCCL_H_
#define NCCL_MAJOR 2
#define NCCL_MINOR 27
#define NCCL_PATCH 0
#define NCCL_VERSION_CODE 22700
#define NCCL_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define NCCL_UNIQUE_ID_BYTES 128

#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef struct ncclComm *ncclComm_t;
typedef struct { char internal[NCCL_UNIQUE_ID_BYTES]; } ncclUniqueId;
typedef enum {
    ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError, ncclInvalidArgument, ncclInvalidUsage,
    ncclRemoteError, ncclInProgress, ncclNumResults
} ncclResult_t;
typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps, ncclMaxRedOp = 0x7fffffff } ncclRedOp_t;
typedef enum {
    ncclInt8, ncclUint8, ncclInt32, ncclUint32, ncclInt64, ncclUint64, ncclFloat16, ncclFloat32, ncclFloat64,
    ncclBfloat16, ncclFloat8e4m3, ncclFloat8e5m2, ncclNumTypes,
    ncclChar = ncclInt8, ncclInt = ncclInt32, ncclHalf = ncclFloat16, ncclFloat = ncclFloat32, ncclDouble = ncclFloat64
} ncclDataType_t;

const char *ncclGetErrorString(ncclResult_t), *ncclGetLastError(ncclComm_t);
#define __CSC_NCCL_CALL(name) template <class... Arguments> ncclResult_t nccl##name(Arguments...);
__CSC_EACH(__CSC_NCCL_CALL, GetVersion, GetUniqueId, CommInitRank, CommInitAll, CommSplit, CommFinalize, CommDestroy,
           CommAbort, CommCount, CommUserRank, CommCuDevice, CommGetAsyncError, GroupStart, GroupEnd)
__CSC_EACH(__CSC_NCCL_CALL, AllReduce, AllGather, ReduceScatter, Reduce, Broadcast, Bcast, Send, Recv, MemAlloc, MemFree)
