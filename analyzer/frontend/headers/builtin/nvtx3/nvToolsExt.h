// NVTX's marks, ranges and names.
#pragma once
#pragma clang system_header

typedef uint64_t nvtxRangeId_t;
int nvtxRangePush(const char *), nvtxRangePushA(const char *), nvtxRangePop();
nvtxRangeId_t nvtxRangeStart(const char *), nvtxRangeStartA(const char *);
void nvtxRangeEnd(nvtxRangeId_t), nvtxMark(const char *), nvtxMarkA(const char *);
void nvtxNameCudaStreamA(cudaStream_t, const char *), nvtxNameCudaEventA(cudaEvent_t, const char *);
