// CUB's block classes that rank keys and decode runs, and the small helpers that go with them.
#pragma once
#pragma clang system_header

#include "cusynccheck_block_movement.cuh"

namespace cub {

template <class Key> struct BFEDigitExtractor {
    __device__ explicit BFEDigitExtractor(unsigned first = 0, unsigned count = 0) : __first(first), __count(count) {}
    template <class Bits> __device__ unsigned Digit(Bits key) const { return BFE(key, __first, __count); }
    unsigned __first, __count;
};
template <class Key> using ShiftDigitExtractor = BFEDigitExtractor<Key>;
template <int Bins> struct BlockRadixRankEmptyCallback { __device__ void operator()(int (&)[Bins]) {} };

// Each thread clears its counters, and after the last barrier reads some. BlockRadixRank's threads read their own,
// unless they ask for the digits' prefixes; the matching kinds share theirs across a warp.
template <int X, int Bits, int Y, int Z, bool SharesCounters> struct __ranker {
    __CSC_BLOCK_SHAPE
    enum { BINS_TRACKED_PER_THREAD = ((1 << Bits) + __threads - 1) / __threads, BINS_PER_THREAD = BINS_TRACKED_PER_THREAD };
    __CSC_COLLECTIVE(__ranker, __slots<unsigned, __threads>)

    template <class Key, int Items, class Extractor, class... More>
    __device__ void RankKeys(Key (&keys)[Items], int (&ranks)[Items], Extractor, More &&...more) {
        __storage->write(__rank());
        __syncthreads();
        __storage->read(SharesCounters ? (__rank() + 1) % __threads : __rank());
        // Ranks are a permutation, for which reversal stands.
        for (int item = 0; item < Items; item++)
            ranks[item] = (__threads - 1 - __rank()) * Items + item;
        __prefixes(more...);
    }
    template <class... Callback> __device__ void __prefixes(Callback &&...) {}
    template <int Bins, class... Callback> __device__ void __prefixes(int (&prefixes)[Bins], Callback &&...) {
        __storage->read(0);
        for (int bin = 0; bin < Bins; bin++)
            prefixes[bin] = __csc_varying(__csc_unknown<int>());
    }
};

template <int X, int Bits, bool Descending, bool Memoize = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig = cudaSharedMemBankSizeFourByte, int Y = 1, int Z = 1, int = 0>
using BlockRadixRank = __ranker<X, Bits, Y, Z, false>;
template <int X, int Bits, bool Descending, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int Y = 1, int Z = 1, int = 0>
using BlockRadixRankMatch = __ranker<X, Bits, Y, Z, true>;
enum WarpMatchAlgorithm { WARP_MATCH_ANY, WARP_MATCH_ATOMIC_OR };
template <int X, int Bits, bool Descending, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          WarpMatchAlgorithm = WARP_MATCH_ANY, int Parts = 1>
using BlockRadixRankMatchEarlyCounts = __ranker<X, Bits, 1, 1, true>;

// The constructor stores the runs and ends with a barrier. Decoding searches all of them, and has none.
template <class T, int X, int Runs, int Items, class Offset = unsigned, int Y = 1, int Z = 1>
struct BlockRunLengthDecode {
    __CSC_BLOCK_SHAPE
    struct TempStorage : __slots<Offset, __threads * Runs> {};
    TempStorage *__storage;
    static __device__ TempStorage &__private() {
        __shared__ TempStorage private_storage;
        return private_storage;
    }

    template <class Length>
    __device__ BlockRunLengthDecode(TempStorage &storage, T (&)[Runs], Length (&)[Runs]) : __storage(&storage) {
        __storage->write(__rank() * Runs, Runs);
        __syncthreads();
    }
    template <class Length, class Total>
    __device__ BlockRunLengthDecode(TempStorage &storage, T (&values)[Runs], Length (&lengths)[Runs], Total &total)
        : BlockRunLengthDecode(storage, values, lengths) {
        total = __csc_uniform(lengths[0], 0);
    }
    template <class Length, class... Total>
    __device__ BlockRunLengthDecode(T (&values)[Runs], Length (&lengths)[Runs], Total &...total)
        : BlockRunLengthDecode(__private(), values, lengths, total...) {}

    __device__ void RunLengthDecode(T (&items)[Items], Offset from = 0) {
        __storage->read(0, __threads * Runs);
        for (int item = 0; item < Items; item++)
            items[item] = __csc_varying(__csc_unknown<T>());
    }
    template <class Relative> __device__ void RunLengthDecode(T (&items)[Items], Relative (&offsets)[Items], Offset from = 0) {
        RunLengthDecode(items, from);
        for (int item = 0; item < Items; item++)
            offsets[item] = __csc_varying(__csc_unknown<Relative>());
    }
};

// A cell for each thread, in segments that the threads of one warp each run through. The padding is left out.
template <class T, int Threads, int = 0> struct BlockRakingLayout {
    enum { SHARED_ELEMENTS = Threads, MAX_RAKING_THREADS = Threads < 32 ? Threads : 32 };
    enum { SEGMENT_LENGTH = (Threads + MAX_RAKING_THREADS - 1) / MAX_RAKING_THREADS };
    enum { RAKING_THREADS = (Threads + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH };
    enum { GRID_ELEMENTS = RAKING_THREADS * SEGMENT_LENGTH, UNGUARDED = Threads % RAKING_THREADS == 0 };
    struct TempStorage : __slots<T, GRID_ELEMENTS> {};
    static __device__ T *PlacementPtr(TempStorage &storage, unsigned rank) { return (T *)storage.bytes + rank; }
    static __device__ T *RakingPtr(TempStorage &storage, unsigned rank) {
        return PlacementPtr(storage, rank * SEGMENT_LENGTH);
    }
};

template <class T, int Count, class Operation> __device__ T ThreadReduce(const T (&items)[Count], Operation combine) {
    T total = items[0];
    for (int item = 1; item < Count; item++)
        total = combine(total, items[item]);
    return total;
}

} // namespace cub
