// CUB's warp classes. Over a power of two of lanes, reductions and scans are shuffles: they order no memory and leave
// their storage alone. Over any other width they go through the storage, and only the first lanes of a warp take part.
#pragma once
#pragma clang system_header

#include "cusynccheck_block_movement.cuh"

namespace cub {

template <class T, int Size, bool = PowerOfTwo<Size>::VALUE> struct __lane_slots : __slots<char, 1> {
    __device__ T exchange(T input) { return __csc_tile_exchange<Size>(input); }
    __device__ void read_last() {}
};
template <class T, int Size> struct __lane_slots<T, Size, false> : __slots<T, Size> {
    __device__ T exchange(T input) {
        this->write(__csc_lane() % Size);
        __syncwarp(WarpMask<Size>(0));
        this->read((__csc_lane() + 1) % Size);
        __syncwarp(WarpMask<Size>(0));
        return input;
    }
    // A broadcast ends with a read, which no barrier follows.
    __device__ void read_last() { this->read(Size - 1); }
};

template <class T, int Size = 32, int = 0> struct WarpReduce {
    __CSC_COLLECTIVE(WarpReduce, __lane_slots<T, Size>)

    // The result is valid in the first lane only.
    __device__ T __reduce(T input) { return __csc_varying(__storage->exchange(input)); }
#define __CSC_WARP_REDUCE(name)                                                                                        \
    template <class... More> __device__ T name(T input, More...) { return __reduce(input); }                           \
    template <int Count, class... More> __device__ T name(const T (&items)[Count], More...) {                          \
        return __reduce(items[0]);                                                                                     \
    }
    __CSC_EACH(__CSC_WARP_REDUCE, Sum, Min, Max, Reduce, HeadSegmentedSum, TailSegmentedSum, HeadSegmentedReduce,
               TailSegmentedReduce)
};

template <class T, int Size = 32, int = 0> struct WarpScan {
    __CSC_COLLECTIVE(WarpScan, __lane_slots<T, Size>)

    enum { __group = PowerOfTwo<Size>::VALUE ? Size : 32 };
    // The aggregate is a last argument of type T, after the operation if there is one.
    static __device__ void __total(T) {}
    static __device__ void __total(T input, T &aggregate) { aggregate = __csc_uniform(input, __group); }
    template <class First, class... More> static __device__ void __total(T input, const First &, More &...more) {
        __total(input, more...);
    }
#define __CSC_WARP_SCAN(name)                                                                                          \
    template <class... More> __device__ void name(T input, T &output, More &&...more) {                                \
        output = __csc_varying(__storage->exchange(input));                                                            \
        __total(input, more...);                                                                                       \
    }
    __CSC_EACH(__CSC_WARP_SCAN, InclusiveSum, ExclusiveSum, InclusiveScan, ExclusiveScan)
    template <class... More> __device__ void Scan(T input, T &inclusive, T &exclusive, More...) {
        InclusiveSum(input, inclusive);
        exclusive = __csc_varying(inclusive);
    }
    __device__ T Broadcast(T input, unsigned lane) {
        input = __storage->exchange(input), __storage->read_last();
        return __csc_uniform(input, __group);
    }
};

enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM, WARP_EXCHANGE_SHUFFLE };

template <class T, int Items, int Size = 32, int Algorithm = WARP_EXCHANGE_SMEM, int = 0> struct WarpExchange {
    static __device__ int __rank() { return __csc_lane() % Size; }
    static __device__ void __barrier() { __csc_tile_sync(Size); }
    __CSC_COLLECTIVE(WarpExchange, __tile_slots<T, Size, Items>)

    __CSC_EXCHANGE(StripedToBlocked, template from_striped<Size>, __barrier, to_blocked)
    __CSC_EXCHANGE(BlockedToStriped, from_blocked, __barrier, template to_striped<Size>)
    __CSC_EXCHANGE(ScatterToStriped, scatter, __barrier, template to_striped<Size>)
#define __CSC_WARP_EXCHANGE(name)                                                                                      \
    template <class In, class Out, class... Ranks> __device__ void name(In &input, Out &output, Ranks &...) {          \
        if (Algorithm == WARP_EXCHANGE_SMEM)                                                                           \
            __##name();                                                                                                \
        __mix(input, output);                                                                                          \
    }
    __CSC_EACH(__CSC_WARP_EXCHANGE, StripedToBlocked, BlockedToStriped)
    template <class In, class Out, class Ranks> __device__ void ScatterToStriped(In &input, Out &output, Ranks &) {
        __ScatterToStriped(), __mix(input, output);
    }
    template <class Ranks> __device__ void ScatterToStriped(T (&items)[Items], Ranks &ranks) {
        ScatterToStriped(items, items, ranks);
    }
};

enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };
enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };

#define __CSC_WARP_MOVER(name, PREFIX)                                                                                 \
    enum { __transposes = Algorithm == PREFIX##_TRANSPOSE };                                                           \
    enum { __stripe = __transposes || Algorithm == PREFIX##_STRIPED ? Size : 1 };                                      \
    typedef WarpExchange<T, Items, Size> __Exchange;                                                                   \
    __CSC_COLLECTIVE(name, __Exchange::TempStorage)

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Size = 32, int = 0> struct WarpLoad {
    __CSC_WARP_MOVER(WarpLoad, WARP_LOAD)
    template <class Iterator, class... More> __device__ void Load(Iterator tile, T (&items)[Items], More... more) {
        __load<__stripe>(__Exchange::__rank(), tile, items, more...);
        if (__transposes)
            __Exchange(*__storage).__StripedToBlocked();
    }
};

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Size = 32, int = 0>
struct WarpStore {
    __CSC_WARP_MOVER(WarpStore, WARP_STORE)
    template <class Iterator, class... Valid> __device__ void Store(Iterator tile, T (&items)[Items], Valid... valid) {
        if (__transposes)
            __Exchange(*__storage).__BlockedToStriped();
        __store<__stripe>(__Exchange::__rank(), tile, items, valid...);
    }
};

template <class Key, int Items, int Size = 32, class Value = NullType, int = 0> struct WarpMergeSort {
    __CSC_COLLECTIVE(WarpMergeSort, __tile_slots<Key, Size, Items>)

    template <class... More> __device__ void Sort(Key (&keys)[Items], More &&...) {
        __csc_tile_sync(Size);
        __storage->from_blocked(__csc_lane() % Size);
        __csc_tile_sync(Size);
        __storage->read(0, Size * Items);
        __mix(keys, keys);
    }
    template <class... More> __device__ void StableSort(Key (&keys)[Items], More &&...more) { Sort(keys, more...); }
};

} // namespace cub
