// Thread arithmetic and warp collectives that the modelled libraries share.
#pragma once
#pragma clang system_header

// Shuffles of any type. `Any` cannot be deduced, so only calls that name it get these.
template <class Any, class T> __device__ T __shfl_sync(unsigned mask, T value, int lane, int width);
template <class Any, class T> __device__ T __shfl_xor_sync(unsigned mask, T value, int lanes, int width);
template <class Any, class T> __device__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width);
template <class Any, class T> __device__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width);

inline __device__ unsigned __csc_block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline __device__ unsigned __csc_lane() { return __csc_thread_rank() % 32; }

// The lanes of the caller's tile of `size` threads.
inline __device__ unsigned __csc_tile_mask(unsigned size) {
    return size >= 32 ? 0xffffffffu : ((1u << size) - 1) << (__csc_lane() / size * size);
}

// Every thread of a tile must take part, as in a reduction. Within a warp that takes shuffles, which order no memory.
template <unsigned Size, class T> __device__ T __csc_tile_exchange(T value) {
    if (Size > 32)
        __csc_tile_sync(Size);
    else if (Size > 1 && (Size & (Size - 1)) == 0)
        return __shfl_xor_sync<void>(__csc_tile_mask(Size), value, Size - 1, Size);
    return value;
}

// A functor over two values of T or, with T void, of any two types.
#define __CSC_FUNCTOR(name, Result, expression)                                                                        \
    template <class T = void> struct name {                                                                            \
        __CSC_ANY constexpr Result operator()(const T &a, const T &b) const { return expression; }                     \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class T, class Other> __CSC_ANY constexpr Result operator()(const T &a, const Other &b) const {      \
            return expression;                                                                                         \
        }                                                                                                              \
    };

// CUDA's libraries bring much of cuda::std with them. Names that come through a using-directive are found only while
// the toolkit's own are not declared, so both can stand in one file.
namespace __csc_functors {
__CSC_FUNCTOR(maximum, T, a < b ? b : a)
__CSC_FUNCTOR(minimum, T, b < a ? b : a)
}
namespace __csc_std {
struct identity { template <class T> __CSC_ANY constexpr T &&operator()(T &&a) const { return static_cast<T &&>(a); } };
}
namespace std {}
namespace cuda {
using namespace ::__csc_functors;
namespace std {
using namespace ::std;
#if __cplusplus < 202002L
using namespace ::__csc_std;
#endif
}
}
