// CUB's small types, functors, iterators and per-thread operations, and what its collective classes have in common.
#pragma once
#pragma clang system_header

#include <cusynccheck_iterators.h>

#if __has_include(<limits>)
#include <functional>
#include <limits>
#endif

#define CUB_PTX_ARCH __CUDA_ARCH__
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_WARP_THREADS(architecture) 32
#define CUB_RUNTIME_FUNCTION __host__ __device__
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((a) < (b) ? (b) : (a))
#define CUB_QUOTIENT_CEILING(a, b) (((a) + (b) - 1) / (b))
#define CUB_ROUND_UP_NEAREST(a, b) (CUB_QUOTIENT_CEILING(a, b) * (b))
#define CubDebug(status) (status)
#define CubDebugExit(status) ((status) ? exit(1) : (void)0)

namespace cub {

struct NullType {};
template <int Value> struct Int2Type { enum { VALUE = Value }; };
template <int Value> struct Log2 { enum { VALUE = Value > 1 ? 32 - __builtin_clz(Value - 1) : 0 }; };
template <int Value> struct PowerOfTwo { enum { VALUE = (Value & (Value - 1)) == 0 }; };
template <bool Test, class Yes, class No> struct If { typedef typename __csc_conditional<Test, Yes, No>::type Type; };
template <class T> struct Uninitialized {
    __CSC_ANY T &Alias() { return *reinterpret_cast<T *>(this); }
    alignas(T) char __bytes[sizeof(T)];
};
template <class T> struct Traits { static __CSC_ANY T Max(), Lowest(); };
template <class T> using NumericTraits = Traits<T>;
template <class T> using FpLimits = Traits<T>;
template <class A, class B> __CSC_ANY constexpr A DivideAndRoundUp(A a, B b) { return (a + b - 1) / b; }

template <class K, class V> struct KeyValuePair {
    typedef K Key;
    typedef V Value;
    KeyValuePair() = default;
    __CSC_ANY KeyValuePair(const K &first, const V &second) : key(first), value(second) {}
    __CSC_ANY bool operator!=(const KeyValuePair &other) const { return key != other.key || value != other.value; }
    K key;
    V value;
};

template <class T> struct DoubleBuffer {
    __CSC_ANY DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate}, selector(0) {}
    __CSC_ANY T *Current() { return __csc_unknown<T *>(); }
    __CSC_ANY T *Alternate() { return __csc_unknown<T *>(); }
    T *d_buffers[2];
    int selector;
};

#define __CSC_CUB_FUNCTOR(name, Result, expression)                                                                    \
    struct name {                                                                                                      \
        template <class T, class U> __CSC_ANY Result operator()(const T &a, const U &b) const { return expression; }   \
    };
__CSC_CUB_FUNCTOR(Sum, T, a + b)
__CSC_CUB_FUNCTOR(Difference, T, a - b)
__CSC_CUB_FUNCTOR(Min, T, b < a ? b : a)
__CSC_CUB_FUNCTOR(Max, T, a < b ? b : a)
__CSC_CUB_FUNCTOR(ArgMin, T, b.value < a.value ? b : a)
__CSC_CUB_FUNCTOR(ArgMax, T, a.value < b.value ? b : a)
__CSC_CUB_FUNCTOR(Equality, bool, a == b)
__CSC_CUB_FUNCTOR(Inequality, bool, a != b)

// Threads

inline __device__ unsigned LaneId() { return __csc_lane(); }
inline __device__ unsigned WarpId() { return __csc_thread_rank() / 32; }
inline __device__ unsigned LaneMaskLt() { return (1u << __csc_lane()) - 1; }
inline __device__ unsigned LaneMaskLe() { return (2u << __csc_lane()) - 1; }
inline __device__ unsigned LaneMaskGt() { return ~LaneMaskLe(); }
inline __device__ unsigned LaneMaskGe() { return ~LaneMaskLt(); }
template <int Size, int = 0> __device__ unsigned WarpMask(unsigned tile) {
    return Size >= 32 ? 0xffffffffu : ((1u << Size % 32) - 1) << (PowerOfTwo<Size>::VALUE ? tile * Size : 0);
}
inline __device__ int RowMajorTid(int x, int y, int z) {
    return threadIdx.x + (y == 1 ? 0 : threadIdx.y * x) + (z == 1 ? 0 : threadIdx.z * x * y);
}
inline __device__ void CTA_SYNC() { __syncthreads(); }
inline __device__ void WARP_SYNC(unsigned mask) { __syncwarp(mask); }
inline __device__ int WARP_ANY(int vote, unsigned mask) { return __any_sync(mask, vote); }
inline __device__ int WARP_ALL(int vote, unsigned mask) { return __all_sync(mask, vote); }
inline __device__ int WARP_BALLOT(int vote, unsigned mask) { return __ballot_sync(mask, vote); }
template <class T> __device__ unsigned BFE(T source, unsigned first, unsigned count) {
    return source >> first & ((1ull << count) - 1);
}

template <int Size = 32, class T> __device__ T ShuffleIndex(T value, int lane, unsigned mask) {
    return __shfl_sync<void>(mask, value, lane, Size);
}
template <int Size = 32, class T> __device__ T ShuffleUp(T value, int delta, int first, unsigned mask) {
    return __shfl_up_sync<void>(mask, value, delta, Size);
}
// A lane whose source is past the last one keeps its own value.
template <int Size = 32, class T> __device__ T ShuffleDown(T value, int delta, int last, unsigned mask) {
    return __shfl_down_sync<void>(mask, value, (int)(__csc_lane() % Size) + delta <= last ? delta : 0, Size);
}

// Memory. A cache modifier is only a hint, so all but the volatile accesses are plain.

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

template <class T> __device__ auto __load_volatile(const T *address, int) -> decltype(T(*(const volatile T *)address)) {
    return *(const volatile T *)address;
}
template <class T> __device__ T __load_volatile(const T *address, long) {
    return __csc_atomic_load(address, __ATOMIC_RELAXED, __csc_scope_system);
}
template <class T>
__device__ auto __store_volatile(T *address, T value, int) -> decltype(void(*(volatile T *)0 = value)) {
    *(volatile T *)address = value;
}
template <class T> __device__ void __store_volatile(T *address, T value, long) {
    __csc_atomic_store(address, value, __ATOMIC_RELAXED, __csc_scope_system);
}
template <CacheLoadModifier Modifier, class Iterator>
__device__ __csc_iterators::__element<Iterator> ThreadLoad(Iterator place) { return *place; }
template <CacheLoadModifier Modifier, class T> __device__ T ThreadLoad(const T *address) {
    return Modifier == LOAD_VOLATILE ? __load_volatile(address, 0) : *address;
}
template <CacheLoadModifier Modifier, class T> __device__ T ThreadLoad(T *address) {
    return ThreadLoad<Modifier>((const T *)address);
}
template <CacheStoreModifier Modifier, class T, class Value> __device__ void ThreadStore(T *address, Value value) {
    if (Modifier == STORE_VOLATILE)
        __store_volatile<T>(address, value, 0);
    else
        *address = value;
}

template <class T, class = ptrdiff_t> using CountingInputIterator = __csc_iterators::counting_iterator<T>;
template <class T, class = ptrdiff_t> using ConstantInputIterator = __csc_iterators::constant_iterator<T>;
template <class = ptrdiff_t> using DiscardOutputIterator = __csc_iterators::discard_iterator<>;
template <class T, class Function, class Base, class = ptrdiff_t>
using TransformInputIterator = __csc_iterators::transform_iterator<Function, Base, T>;
template <CacheLoadModifier, class T, class = ptrdiff_t> using CacheModifiedInputIterator = const T *;
template <CacheStoreModifier, class T, class = ptrdiff_t> using CacheModifiedOutputIterator = T *;

template <class Base, class Offset = ptrdiff_t, class T = __csc_iterators::__element<Base>>
struct ArgIndexInputIterator
    : __csc_iterators::__iterator<ArgIndexInputIterator<Base, Offset, T>, KeyValuePair<Offset, T>> {
    __CSC_ANY ArgIndexInputIterator(Base base) : __base(base) {}
    __CSC_ANY KeyValuePair<Offset, T> __at(ptrdiff_t position) const { return {(Offset)position, __base[position]}; }
    Base __base;
};

// Collectives

// Temporary storage, in slots of one T. What the slots hold is not modelled, only who touches which.
template <class T, int Count> struct __slots {
    __device__ void read(int first, int count = 1) { __csc_read(bytes + first * sizeof(T), count * sizeof(T)); }
    __device__ void write(int first, int count = 1) { __csc_write(bytes + first * sizeof(T), count * sizeof(T)); }
    alignas(T) char bytes[Count * sizeof(T)];
};

// The storage and constructors of a collective class. With none given it uses its own, which all its objects share.
#define __CSC_COLLECTIVE(name, ...)                                                                                    \
    struct TempStorage : __VA_ARGS__ {};                                                                               \
    TempStorage *__storage;                                                                                            \
    __device__ name(TempStorage &storage) : __storage(&storage) {}                                                     \
    __device__ name() {                                                                                                \
        __shared__ TempStorage private_storage;                                                                        \
        __storage = &private_storage;                                                                                  \
    }

// The shape of the block, which a block class has as its parameters X, Y and Z.
#define __CSC_BLOCK_SHAPE                                                                                              \
    enum { __threads = X * Y * Z, __warps = (X * Y * Z + 31) / 32 };                                                   \
    static __device__ int __rank() { return RowMajorTid(X, Y, Z); }

// After a collective, each item depends on those of other threads.
template <class In, class Out> __device__ void __mix(const In &input, Out &output) { output = __csc_varying(input); }
template <class In, class Out, int Count> __device__ void __mix(In (&input)[Count], Out (&output)[Count]) {
    for (int item = 0; item < Count; item++)
        output[item] = __csc_varying(input[item]);
}
template <class T> __device__ const T &__first(const T &value) { return value; }
template <class T, int Count> __device__ const T &__first(const T (&items)[Count]) { return items[0]; }

} // namespace cub
