// PyTorch's device-side helpers: atomics, warp operations, block reductions and random state.
#pragma once
#pragma clang system_header

#include <cusynccheck_threads.h>

#define __CSC_TORCH_ATOMIC(name, primitive)                                                                            \
    template <class T> __device__ T name(T *word, __CSC_SAME(T) value) {                                               \
        return primitive(word, value, __ATOMIC_RELAXED, __csc_scope_device);                                           \
    }
__CSC_TORCH_ATOMIC(gpuAtomicAdd, __csc_atomic_add) __CSC_TORCH_ATOMIC(gpuAtomicAddNoReturn, __csc_atomic_add)
__CSC_TORCH_ATOMIC(gpuAtomicMul, __csc_atomic_update) __CSC_TORCH_ATOMIC(gpuAtomicMin, __csc_atomic_update)
__CSC_TORCH_ATOMIC(gpuAtomicMax, __csc_atomic_update)
#define __CSC_TORCH_ATOMIC_ADD(T) template <class = void> __device__ T atomicAdd(T *, T);
__CSC_EACH(__CSC_TORCH_ATOMIC_ADD, c10::Half, c10::BFloat16, uint8_t, int8_t, int16_t, int64_t, bool)

#define __CSC_TORCH_SHUFFLE(name, intrinsic)                                                                           \
    template <class T, class... None>                                                                                  \
    __device__ T name(T value, int lane, int width = 32, unsigned mask = 0xffffffff, None...) {                        \
        return intrinsic<void>(mask, value, lane, width);                                                              \
    }
__CSC_TORCH_SHUFFLE(WARP_SHFL, __shfl_sync) __CSC_TORCH_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
__CSC_TORCH_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync) __CSC_TORCH_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
template <class = void> __device__ unsigned WARP_BALLOT(int vote, unsigned mask = 0xffffffff) {
    return __ballot_sync(mask, vote);
}
template <class = void> __device__ void WARP_SYNC(unsigned mask = 0xffffffff) { __syncwarp(mask); }
template <class = void> __device__ unsigned ACTIVE_MASK() { return __activemask(); }
template <class T> __CSC_ANY T THCCeilDiv(T a, T b) { return (a + b - 1) / b; }

namespace c10 {
namespace cuda {
namespace compat {
using ::abs; using ::ceil; using ::exp; using ::floor; using ::log; using ::log1p; using ::max; using ::min;
using ::pow; using ::rsqrt; using ::sincos; using ::sqrt; using ::tan; using ::tanh;
}
}
} // namespace c10

namespace at {

template <class T> __CSC_ANY T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> __CSC_ANY T round_up(T a, T b) { return ceil_div(a, b) * b; }
template <class T> __CSC_ANY bool _isnan(T);

namespace cuda {
template <class T> __CSC_ANY T ATenCeilDiv(T a, T b) { return ceil_div(a, b); }
inline __device__ int getLaneId() { return __csc_lane(); }
namespace philox {
inline __CSC_ANY ::std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) {
    return ::std::tuple<uint64_t, uint64_t>(state.__seed, state.__offset);
}
}
namespace detail {
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) { return ceil_div(count, threads); }
}
} // namespace cuda

namespace native {
template <class T, class Index> __device__ void fastAtomicAdd(T *tensor, Index index, Index, T value, bool) {
    gpuAtomicAdd(tensor + index, value);
}
namespace memory {
template <class T, int Count> struct alignas(sizeof(T) * Count) aligned_vector { T val[Count]; };
}

// The results are valid in the first thread only. A block reduction opens with a barrier, so it may be repeated.
namespace cuda_utils {
constexpr int kCUDABlockReduceNumThreads = 512, kCUDABlockReduceMaxThreads = 1024;
template <class T> __device__ T WarpReduceSum(T value) { return __csc_varying(__csc_tile_exchange<32>(value)); }
template <class T> __device__ T WarpReduceMax(T value) { return WarpReduceSum(value); }
template <class T> __device__ T BlockReduceSum(T value, T *shared) {
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        shared[threadIdx.x / 32] = __csc_varying(value);
    __syncthreads();
    return __csc_varying(threadIdx.x < blockDim.x / 32 ? shared[threadIdx.x] : value);
}
template <class T> __device__ T BlockReduceMax(T value, T *shared) { return BlockReduceSum(value, shared); }
template <class T, class Operation> __device__ T BlockReduce(T value, const Operation &, const T &, T *shared) {
    return BlockReduceSum(value, shared);
}
} // namespace cuda_utils
} // namespace native

} // namespace at
