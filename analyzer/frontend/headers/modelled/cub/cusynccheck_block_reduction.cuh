// CUB's block-wide reductions, scans and histograms, with their barriers and their use of temporary storage. None ends
// with a barrier, so the reads after the last one are what a reuse of the storage can race with.
#pragma once
#pragma clang system_header

#include "cusynccheck_utilities.cuh"

namespace cub {

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS,
    BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC
};

template <class T, int X, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
struct BlockReduce {
    __CSC_BLOCK_SHAPE
    // How many threads share a slot: a warp, or each thread has its own and the first warp rakes them.
    enum { __per_slot = Algorithm >= BLOCK_REDUCE_WARP_REDUCTIONS ? 32 : 1 };
    enum { __count = (__threads + __per_slot - 1) / __per_slot };
    __CSC_COLLECTIVE(BlockReduce, __slots<T, __count>)

    // The result is valid in thread 0 only.
    __device__ T __reduce(T input) {
        if (__per_slot == 1 && __warps == 1)
            return __csc_varying(input);
        if (__rank() % __per_slot == 0)
            __storage->write(__rank() / __per_slot);
        __syncthreads();
        if (__count > 1 && __rank() == 0)
            __storage->read(1, __count - 1);
        return __csc_varying(input);
    }
    __device__ T Sum(T input, int valid = 0) { return __reduce(input); }
    template <int Count> __device__ T Sum(T (&items)[Count]) { return __reduce(items[0]); }
    template <class Operation> __device__ T Reduce(T input, Operation, int valid = 0) { return __reduce(input); }
    template <int Count, class Operation> __device__ T Reduce(T (&items)[Count], Operation) {
        return __reduce(items[0]);
    }
};

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
struct BlockScan {
    __CSC_BLOCK_SHAPE
    enum { __raking = Algorithm != BLOCK_SCAN_WARP_SCANS || __threads % 32 != 0 };
    // The last slot holds the aggregate or the block's prefix.
    enum { __last = __raking ? (int)__threads : (int)__warps };
    __CSC_COLLECTIVE(BlockScan, __slots<T, __last + 1>)

    __device__ void __gather() {
        if (!__raking) {
            if (__rank() % 32 == 31)
                __storage->write(__rank() / 32);
            __syncthreads();
            __storage->read(0, __warps);
        } else if (__warps > 1) {
            __storage->write(__rank());
            __syncthreads();
        }
    }
    // After raking, each thread reads back only the slot that it wrote, and perhaps the last.
    __device__ void __spread(bool aggregate, bool prefix) {
        if (__raking ? __warps == 1 : !prefix)
            return;
        if (__rank() == 0)
            __storage->write(__raking ? 0 : __last, __raking ? __last + 1 : 1);
        __syncthreads();
        if (__raking)
            __storage->read(__rank());
        if (__raking ? aggregate : prefix)
            __storage->read(__last);
    }

    template <class In, class Out> __device__ void __scan(In &input, Out &output) {
        __gather();
        __spread(false, false);
        __mix(input, output);
    }
    template <class In, class Out> __device__ void __scan(In &input, Out &output, T &aggregate) {
        T total = __csc_uniform<T>(__first(input), 0);
        __gather();
        __spread(true, false);
        __mix(input, output);
        aggregate = total;
    }
    // The first warp asks the callback for the block's prefix.
    template <class In, class Out, class Callback> __device__ void __scan(In &input, Out &output, Callback &callback) {
        T total = __csc_uniform<T>(__first(input), 0);
        __gather();
        if (__rank() < 32)
            callback(total);
        __spread(false, true);
        __mix(input, output);
    }

#define __CSC_SUM(name)                                                                                                \
    template <class In, class Out, class... More> __device__ void name(In &&input, Out &output, More &...more) {       \
        __scan(input, output, more...);                                                                                \
    }
    __CSC_EACH(__CSC_SUM, InclusiveSum, ExclusiveSum)

    // A scan takes (operation), (initial, operation), or either of those and then an aggregate or a callback.
    template <class F> static __device__ auto __combines(F *f, int) -> decltype((*f)(*(T *)0, *(T *)0), char());
    template <class F> static __device__ long __combines(F *, long);
    template <class F, bool Yes> using __if_operation =
        typename __csc_enable_if<(sizeof(__combines((F *)0, 0)) == 1) == Yes>::type;
#define __CSC_SCANS(name)                                                                                              \
    template <class In, class Out, class Operation, class... More>                                                     \
    __device__ __if_operation<Operation, true> name(In &&input, Out &output, Operation, More &...more) {               \
        __scan(input, output, more...);                                                                                \
    }                                                                                                                  \
    template <class In, class Out, class Initial, class Operation, class... More>                                      \
    __device__ __if_operation<Initial, false> name(In &&input, Out &output, Initial, Operation, More &...more) {       \
        __scan(input, output, more...);                                                                                \
    }
    __CSC_SCANS(InclusiveScan)
    __CSC_SCANS(ExclusiveScan)
};

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int X, int Items, int Bins, BlockHistogramAlgorithm Algorithm = BLOCK_HISTO_SORT, int Y = 1,
          int Z = 1, int = 0>
struct BlockHistogram {
    __CSC_BLOCK_SHAPE
    __CSC_COLLECTIVE(BlockHistogram, __slots<unsigned, Bins>)

    template <class Counter> __device__ void InitHistogram(Counter *bins) {
        for (int bin = __rank(); bin < Bins; bin += __threads)
            bins[bin] = 0;
    }
    template <class Counter> __device__ void Composite(T (&items)[Items], Counter *bins) {
        if (Algorithm == BLOCK_HISTO_ATOMIC) {
            __csc_atomic_add(bins + (int)items[0], 1, __ATOMIC_RELAXED, __csc_scope_device);
            return;
        }
        if (__rank() < Bins)
            __storage->write(__rank());
        __syncthreads();
        for (int bin = __rank(); bin < Bins; bin += __threads) {
            __storage->read(bin);
            bins[bin] += __csc_varying(1);
        }
    }
    template <class Counter> __device__ void Histogram(T (&items)[Items], Counter *bins) {
        InitHistogram(bins);
        __syncthreads();
        Composite(items, bins);
    }
};

} // namespace cub
