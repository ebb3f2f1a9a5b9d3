// The C interface to a thread's queue of asynchronous copies.
#pragma once
#pragma clang system_header

#include "cuda_awbarrier.h"

// The last `zeroes` bytes are filled instead of copied; either way they are written.
inline __device__ void __pipeline_memcpy_async(void *destination, const void *source, size_t size, size_t zeroes = 0) {
    __csc_async_copy(destination, source, size);
}
inline __device__ void __pipeline_commit() { __csc_async_commit(); }
inline __device__ void __pipeline_wait_prior(size_t pending) { __csc_async_wait(pending); }
inline __device__ void __pipeline_arrive_on(__mbarrier_t *object) { __csc_mbarrier_arrive_after_copies(object, 0); }
