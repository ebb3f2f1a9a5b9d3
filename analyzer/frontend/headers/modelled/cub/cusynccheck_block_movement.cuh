// CUB's block classes that move items between threads: exchanges, loads, stores, sorts and neighbour operations.
#pragma once
#pragma clang system_header

#include "cusynccheck_block_reduction.cuh"

namespace cub {

// Where item `item` of thread `rank` stands in a tile, when `stripe` threads interleave their items. A stripe of 1 is
// the blocked arrangement.
inline __device__ int __place(int rank, int item, int items, int stripe) {
    return stripe == 1 ? rank * items + item : rank / stripe * stripe * items + item * stripe + rank % stripe;
}

// The optional arguments are the number of valid items and a default for the others.
template <int Stripe, class Iterator, class T, int Items>
__device__ void __load(int rank, Iterator tile, T (&items)[Items]) {
    for (int item = 0; item < Items; item++)
        items[item] = tile[__place(rank, item, Items, Stripe)];
}
template <int Stripe, class Iterator, class T, int Items, class... Default>
__device__ void __load(int rank, Iterator tile, T (&items)[Items], int valid, Default...) {
    for (int item = 0; item < Items; item++)
        if (__place(rank, item, Items, Stripe) < valid)
            items[item] = tile[__place(rank, item, Items, Stripe)];
}
template <int Stripe, class Iterator, class T, int Items>
__device__ void __store(int rank, Iterator tile, T (&items)[Items]) {
    for (int item = 0; item < Items; item++)
        tile[__place(rank, item, Items, Stripe)] = items[item];
}
template <int Stripe, class Iterator, class T, int Items>
__device__ void __store(int rank, Iterator tile, T (&items)[Items], int valid) {
    for (int item = 0; item < Items; item++)
        if (__place(rank, item, Items, Stripe) < valid)
            tile[__place(rank, item, Items, Stripe)] = items[item];
}

#define __CSC_DIRECT(name, move, stripe)                                                                               \
    template <int Threads = 1, class Iterator, class T, int Items, class... More>                                      \
    __device__ void name(int rank, Iterator tile, T (&items)[Items], More... more) {                                   \
        move<stripe>(rank, tile, items, more...);                                                                      \
    }
#define __CSC_DIRECT_FAMILY(name, move)                                                                                \
    __CSC_DIRECT(name##Blocked, move, 1) __CSC_DIRECT(name##BlockedVectorized, move, 1)                                \
    __CSC_DIRECT(name##Striped, move, Threads) __CSC_DIRECT(name##WarpStriped, move, 32)
__CSC_DIRECT_FAMILY(LoadDirect, __load)
__CSC_DIRECT_FAMILY(StoreDirect, __store)

// The storage of an exchange. A thread's first and last striped items stand for all of them.
template <class T, int Threads, int Items> struct __tile_slots : __slots<T, Threads * Items> {
    template <int Stripe> __device__ void from_striped(int rank) {
        this->write(__place(rank, 0, Items, Stripe));
        if (Items > 1)
            this->write(__place(rank, Items - 1, Items, Stripe));
    }
    template <int Stripe> __device__ void to_striped(int rank) {
        this->read(__place(rank, 0, Items, Stripe));
        if (Items > 1)
            this->read(__place(rank, Items - 1, Items, Stripe));
    }
    __device__ void from_blocked(int rank) { this->write(rank * Items, Items); }
    __device__ void to_blocked(int rank) { this->read(rank * Items, Items); }
    // Ranks are a permutation. Reversal stands for it: like most, it lands on the slots of other threads.
    __device__ void scatter(int rank) { from_blocked(Threads - 1 - rank); }
};

template <class T, int X, int Items, bool TimeSliced = false, int Y = 1, int Z = 1, int = 0> struct BlockExchange {
    __CSC_BLOCK_SHAPE
    enum { __warp = __threads < 32 ? (int)__threads : 32 };
    __CSC_COLLECTIVE(BlockExchange, __tile_slots<T, __threads, Items>)

    // With time slicing the warps take turns, between block barriers.
    static __device__ void __warp_barrier() {
        if (TimeSliced && __warps > 1)
            __syncthreads();
        else
            __csc_tile_sync(32);
    }
#define __CSC_EXCHANGE(name, write, barrier, read)                                                                     \
    __device__ void __##name() {                                                                                       \
        __storage->write(__rank());                                                                                    \
        barrier();                                                                                                     \
        __storage->read(__rank());                                                                                     \
    }
#define __CSC_TRANSPOSE(name, write, barrier, read)                                                                    \
    __CSC_EXCHANGE(name, write, barrier, read)                                                                         \
    template <class Out> __device__ void name(const T (&in)[Items], Out (&out)[Items]) { __##name(), __mix(in, out); } \
    __device__ void name(T (&items)[Items]) { name(items, items); }
#define __CSC_SCATTER(name, read)                                                                                      \
    __CSC_EXCHANGE(name, scatter, __syncthreads, read)                                                                 \
    template <class Second, class... More> __device__ void name(T (&items)[Items], Second &second, More &...) {        \
        __##name();                                                                                                    \
        __scattered(items, second, Int2Type<(sizeof...(More) > 0)>());                                                 \
    }
    template <class Second> static __device__ void __scattered(T (&items)[Items], Second &, Int2Type<0>) {
        __mix(items, items);
    }
    template <class Out> static __device__ void __scattered(T (&items)[Items], Out &out, Int2Type<1>) {
        __mix(items, out);
    }
    __CSC_TRANSPOSE(StripedToBlocked, template from_striped<__threads>, __syncthreads, to_blocked)
    __CSC_TRANSPOSE(BlockedToStriped, from_blocked, __syncthreads, template to_striped<__threads>)
    __CSC_TRANSPOSE(WarpStripedToBlocked, template from_striped<__warp>, __warp_barrier, to_blocked)
    __CSC_TRANSPOSE(BlockedToWarpStriped, from_blocked, __warp_barrier, template to_striped<__warp>)
    __CSC_SCATTER(ScatterToBlocked, to_blocked)
    __CSC_SCATTER(ScatterToStriped, template to_striped<__threads>)
    __CSC_SCATTER(ScatterToStripedGuarded, template to_striped<__threads>)
    __CSC_SCATTER(ScatterToStripedFlagged, template to_striped<__threads>)
};

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

// What a load and a store have in common. Only the transposing algorithms use the storage or wait.
#define __CSC_TILE_MOVER(name, PREFIX)                                                                                 \
    __CSC_BLOCK_SHAPE                                                                                                  \
    enum { __by_block = Algorithm == PREFIX##_TRANSPOSE, __by_warp = Algorithm >= PREFIX##_WARP_TRANSPOSE };           \
    enum { __stripe = __by_warp ? 32 : __by_block || Algorithm == PREFIX##_STRIPED ? (int)__threads : 1 };             \
    typedef BlockExchange<T, X, Items, Algorithm == PREFIX##_WARP_TRANSPOSE_TIMESLICED, Y, Z> __Exchange;              \
    __CSC_COLLECTIVE(name, __Exchange::TempStorage)

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad {
    __CSC_TILE_MOVER(BlockLoad, BLOCK_LOAD)
    template <class Iterator, class... More> __device__ void Load(Iterator tile, T (&items)[Items], More... more) {
        __load<__stripe>(__rank(), tile, items, more...);
        if (__by_block)
            __Exchange(*__storage).__StripedToBlocked();
        if (__by_warp)
            __Exchange(*__storage).__WarpStripedToBlocked();
    }
};

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore {
    __CSC_TILE_MOVER(BlockStore, BLOCK_STORE)
    template <class Iterator, class... Valid> __device__ void Store(Iterator tile, T (&items)[Items], Valid... valid) {
        if (__by_block)
            __Exchange(*__storage).__BlockedToStriped();
        if (__by_warp)
            __Exchange(*__storage).__BlockedToWarpStriped();
        // The count of valid items is handed round after the exchange, which takes one more barrier.
        if ((__by_block || __by_warp) && sizeof...(Valid) > 0)
            __syncthreads();
        __store<__stripe>(__rank(), tile, items, valid...);
    }
};

// A sort is rounds of exchanges. Only its first writes and last reads can meet anything outside it.
template <class Key, int X, int Items, class Value = NullType, int RadixBits = 4, bool Memoize = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, cudaSharedMemConfig = cudaSharedMemBankSizeFourByte, int Y = 1,
          int Z = 1, int = 0>
struct BlockRadixSort {
    __CSC_BLOCK_SHAPE
    __CSC_COLLECTIVE(BlockRadixSort, __tile_slots<Key, __threads, Items>)

    template <class... Bits> static __device__ void __sorted(Bits...) {}
    template <class... Bits> static __device__ void __sorted(Value (&values)[Items], Bits...) { __mix(values, values); }
#define __CSC_SORT(name, read)                                                                                         \
    template <class... More> __device__ void name(Key (&keys)[Items], More &&...more) {                                \
        __storage->scatter(__rank());                                                                                  \
        __syncthreads();                                                                                               \
        __storage->read(__rank());                                                                                     \
        __mix(keys, keys);                                                                                             \
        __sorted(more...);                                                                                             \
    }
    __CSC_SORT(Sort, to_blocked)
    __CSC_SORT(SortDescending, to_blocked)
    __CSC_SORT(SortBlockedToStriped, template to_striped<__threads>)
    __CSC_SORT(SortDescendingBlockedToStriped, template to_striped<__threads>)
};

// Each merge round opens with a barrier, so sorts may follow one another.
template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1> struct BlockMergeSort {
    __CSC_BLOCK_SHAPE
    __CSC_COLLECTIVE(BlockMergeSort, __tile_slots<Key, __threads, Items>)

    template <class... More> __device__ void Sort(Key (&keys)[Items], More &&...) {
        __syncthreads();
        __storage->from_blocked(__rank());
        __syncthreads();
        __storage->read(0, __threads * Items);
        __mix(keys, keys);
    }
    template <class... More> __device__ void StableSort(Key (&keys)[Items], More &&...more) { Sort(keys, more...); }
};

// Each thread posts one item, and after a barrier reads that of the thread `distance` away.
template <class T, int Threads> struct __neighbour_slots : __slots<T, 2 * Threads> {
    __device__ void post(int rank, int distance) { this->write((distance < 0 ? Threads : 0) + rank); }
    __device__ void fetch(int rank, int distance) {
        if (rank + distance >= 0 && rank + distance < Threads)
            this->read((distance < 0 ? Threads : 0) + rank + distance);
    }
    __device__ void pass(int rank, int distance) { post(rank, distance), __syncthreads(), fetch(rank, distance); }
};

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockDiscontinuity {
    __CSC_BLOCK_SHAPE
    __CSC_COLLECTIVE(BlockDiscontinuity, __neighbour_slots<T, __threads>)

    // Flags are the arrays that come before the items.
    template <class Flag, int Items> static __device__ void __flag(Flag (&flags)[Items]) {
        for (int item = 0; item < Items; item++)
            flags[item] = __csc_varying(__csc_unknown<Flag>());
    }
    template <class Other> static __device__ void __flag(const Other &) {}
    template <class Flags, class... More> __device__ void FlagHeads(Flags &flags, More &&...) {
        __storage->pass(__rank(), -1), __flag(flags);
    }
    template <class Flags, class... More> __device__ void FlagTails(Flags &flags, More &&...) {
        __storage->pass(__rank(), 1), __flag(flags);
    }
    template <class Flags, class Second, class... More>
    __device__ void FlagHeadsAndTails(Flags &heads, Second &&tails, More &&...) {
        __storage->post(__rank(), 1), __storage->pass(__rank(), -1), __storage->fetch(__rank(), 1);
        __flag(heads), __flag(tails);
    }
};

// The -1 makes a base that no user names, so that its private storage is not BlockDiscontinuity's.
template <class T, int X, int Y = 1, int Z = 1, int = 0>
struct BlockAdjacentDifference : BlockDiscontinuity<T, X, Y, Z, -1> {
    using BlockDiscontinuity<T, X, Y, Z, -1>::BlockDiscontinuity;
#define __CSC_SUBTRACT(name, distance)                                                                                 \
    template <class In, class Out, class... More> __device__ void name(In &input, Out &output, More...) {              \
        this->__storage->pass(this->__rank(), distance), __mix(input, output);                                         \
    }
    __CSC_SUBTRACT(SubtractLeft, -1) __CSC_SUBTRACT(SubtractLeftPartialTile, -1)
    __CSC_SUBTRACT(SubtractRight, 1) __CSC_SUBTRACT(SubtractRightPartialTile, 1)
};

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockShuffle {
    __CSC_BLOCK_SHAPE
    __CSC_COLLECTIVE(BlockShuffle, __slots<T, __threads>)

    template <class In, class Out> __device__ void __take(In &input, Out &output, int source) {
        __storage->write(__rank());
        __syncthreads();
        if (source >= 0 && source < __threads)
            __storage->read(source);
        __mix(input, output);
    }
    __device__ void Offset(T input, T &output, int distance = 1) { __take(input, output, __rank() + distance); }
    __device__ void Rotate(T input, T &output, unsigned distance = 1) {
        __take(input, output, (__rank() + distance) % __threads);
    }
    template <class Items> __device__ void Up(Items &input, Items &output) { __take(input, output, __rank() - 1); }
    template <class Items> __device__ void Down(Items &input, Items &output) { __take(input, output, __rank() + 1); }
    template <class Items> __device__ void Up(Items &input, Items &output, T &last) {
        Up(input, output), __storage->read(__threads - 1), last = __csc_uniform(input[0], 0);
    }
    template <class Items> __device__ void Down(Items &input, Items &output, T &first) {
        Down(input, output), __storage->read(0), first = __csc_uniform(input[0], 0);
    }
};

} // namespace cub
