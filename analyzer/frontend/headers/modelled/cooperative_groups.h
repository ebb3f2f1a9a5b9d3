// Cooperative groups, as what each operation does to threads and memory. Each group type has its own members, so that
// the usual call is direct; thread_group keeps enough to do the same for a group whose type was erased.
#pragma once
#pragma clang system_header
#define _COOPERATIVE_GROUPS_H_
#define _CG_QUALIFIER __forceinline__ __device__
#define _CG_ASM_PTR_CONSTRAINT "l"

#include "cusynccheck_threads.h"

namespace cooperative_groups {

enum __kind { __block, __tile, __lanes, __cluster, __grid };

inline __device__ void __cluster_sync() { __cluster_barrier_arrive(), __cluster_barrier_wait(); }
inline __device__ unsigned __volume(dim3 size) { return size.x * size.y * size.z; }

class thread_group {
public:
    __device__ thread_group(__kind kind, unsigned rank, unsigned size, unsigned mask = 0)
        : __which(kind), __rank(rank), __size(size), __mask(mask) {}
    __device__ unsigned long long thread_rank() const { return __rank; }
    __device__ unsigned long long num_threads() const { return __size; }
    __device__ unsigned long long size() const { return __size; }
    __device__ void sync() const {
        if (__which == __block)
            __syncthreads();
        else if (__which == __tile)
            __csc_tile_sync(__size);
        else if (__which == __lanes)
            __syncwarp(__mask);
        else if (__which == __cluster)
            __cluster_sync();
        else
            __csc_grid_sync();
    }

    __kind __which;
    unsigned __rank, __size, __mask;
};

// The split barrier of a block or a grid takes effect at the wait.
#define __CSC_GROUP(Count, rank, count, arrive, wait)                                                                  \
    struct arrival_token {};                                                                                           \
    static __device__ Count thread_rank() { return rank; }                                                             \
    static __device__ Count num_threads() { return count; }                                                            \
    static __device__ Count size() { return count; }                                                                   \
    static __device__ void sync() { arrive, wait; }                                                                    \
    static __device__ arrival_token barrier_arrive() { return arrive, arrival_token(); }                               \
    static __device__ void barrier_wait(arrival_token = arrival_token()) { wait; }

struct thread_block : thread_group {
    __device__ thread_block() : thread_group(__block, thread_rank(), size()) {}
    __CSC_GROUP(unsigned, __csc_thread_rank(), __csc_block_size(), (void)0, __syncthreads())
    static __device__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static __device__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static __device__ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static __device__ dim3 group_dim() { return dim_threads(); }
};

struct grid_group : thread_group {
    __device__ grid_group() : thread_group(__grid, thread_rank(), size()) {}
    __CSC_GROUP(unsigned long long, block_rank() * __csc_block_size() + __csc_thread_rank(),
                num_blocks() * __csc_block_size(), (void)0, __csc_grid_sync())
    static __device__ bool is_valid() { return true; }
    static __device__ unsigned long long block_rank() { return __csc_block_rank(); }
    static __device__ unsigned long long num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
    static __device__ dim3 block_index() { return thread_block::group_index(); }
    static __device__ dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static __device__ dim3 group_dim() { return dim_blocks(); }
    static __device__ dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __device__ dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    static __device__ dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    static __device__ dim3 cluster_index() { return __clusterIdx(); }
    static __device__ unsigned long long num_clusters() { return __volume(dim_clusters()); }
    static __device__ unsigned long long cluster_rank() {
        dim3 index = cluster_index(), clusters = dim_clusters();
        return index.x + clusters.x * (index.y + clusters.y * index.z);
    }
};

// Dropped in CUDA 13. Only this device's share of it is in view.
struct multi_grid_group : grid_group {
    static __device__ unsigned grid_rank(), num_grids();
};

struct cluster_group : thread_group {
    __device__ cluster_group() : thread_group(__cluster, thread_rank(), size()) {}
    __CSC_GROUP(unsigned, block_rank() * __csc_block_size() + __csc_thread_rank(), num_blocks() * __csc_block_size(),
                __cluster_barrier_arrive(), __cluster_barrier_wait())
    static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
    static __device__ dim3 dim_blocks() { return __clusterDim(); }
    static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
    static __device__ dim3 dim_threads() {
        dim3 blocks = dim_blocks();
        return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
    }
    static __device__ dim3 thread_index() {
        dim3 block = block_index();
        return dim3(block.x * blockDim.x + threadIdx.x, block.y * blockDim.y + threadIdx.y,
                    block.z * blockDim.z + threadIdx.z);
    }
    static __device__ unsigned query_shared_rank(const void *address) { return __cluster_query_shared_rank(address); }
    template <class T> static __device__ T *map_shared_rank(T *address, int rank) {
        return (T *)__cluster_map_shared_rank((const void *)address, rank);
    }
};

// The parent matters only for the meta group, which is kept in members, so every partition has the type <Size, void>.
template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group {
    static constexpr unsigned __width = Size < 32 ? Size : 32;
    static __device__ unsigned __members() { return __csc_tile_mask(Size); }
    static __device__ unsigned __own(unsigned lanes) { return (lanes & __members()) >> (__csc_lane() / Size * Size); }

public:
    __device__ thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : thread_group(__tile, thread_rank(), Size), __meta_rank(meta_rank), __meta_size(meta_size) {}
    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
        : thread_group(__tile, thread_rank(), Size), __meta_rank(other.__meta_rank), __meta_size(other.__meta_size) {}

    static __device__ unsigned thread_rank() { return __csc_thread_rank() % Size; }
    static __device__ constexpr unsigned num_threads() { return Size; }
    static __device__ constexpr unsigned size() { return Size; }
    __device__ unsigned meta_group_rank() const { return __meta_rank; }
    __device__ unsigned meta_group_size() const { return __meta_size; }
    static __device__ void sync() { __csc_tile_sync(Size); }

    template <class T> static __device__ T shfl(T value, int rank) {
        if (Size > 32)
            return __csc_uniform(__csc_tile_exchange<Size>(value), Size);
        return __shfl_sync<void>(__members(), value, rank, __width);
    }
    template <class T> static __device__ T shfl_up(T value, unsigned delta) {
        return __shfl_up_sync<void>(__members(), value, delta, __width);
    }
    template <class T> static __device__ T shfl_down(T value, unsigned delta) {
        return __shfl_down_sync<void>(__members(), value, delta, __width);
    }
    template <class T> static __device__ T shfl_xor(T value, unsigned ranks) {
        return __shfl_xor_sync<void>(__members(), value, ranks, __width);
    }
    static __device__ int any(int vote) { return Size > 32 ? shfl(vote, 0) : __any_sync(__members(), vote); }
    static __device__ int all(int vote) { return Size > 32 ? shfl(vote, 0) : __all_sync(__members(), vote); }
    static __device__ unsigned ballot(int vote) {
        unsigned lanes = __ballot_sync(__members(), vote);
        return Size == 32 ? lanes : __csc_uniform(__own(lanes), Size);
    }
    template <class T> static __device__ unsigned match_any(T value) {
        return __own(__match_any_sync(__members(), value));
    }
    template <class T> static __device__ unsigned match_all(T value, int &same) {
        return __csc_uniform(__own(__match_all_sync(__members(), value, &same)), Size);
    }

    template <class T> static __device__ T __combine(T value) {
        return __csc_uniform(__csc_tile_exchange<Size>(value), Size);
    }

    unsigned __meta_rank, __meta_size;
};

// Which lanes these are is known only at run time, so what they exchange is only known to depend on what they gave.
struct coalesced_group : thread_group {
    __device__ explicit coalesced_group(unsigned mask)
        : thread_group(__lanes, __popc(mask & ((1u << __csc_lane()) - 1)), __popc(mask), mask) {}
    __device__ unsigned thread_rank() const { return __rank; }
    __device__ unsigned num_threads() const { return __size; }
    __device__ unsigned size() const { return __size; }
    __device__ unsigned meta_group_rank() const { return __csc_unknown<unsigned>(); }
    __device__ unsigned meta_group_size() const { return __csc_unknown<unsigned>(); }
    __device__ void sync() const { __syncwarp(__mask); }
    template <class T> __device__ T shfl(T value, unsigned) const { return __combine(value); }
    template <class T> __device__ T shfl_up(T value, int) const { return __csc_varying(value); }
    template <class T> __device__ T shfl_down(T value, int) const { return __csc_varying(value); }
    __device__ int any(int vote) const { return __any_sync(__mask, vote); }
    __device__ int all(int vote) const { return __all_sync(__mask, vote); }
    __device__ unsigned ballot(int vote) const { return __ballot_sync(__mask, vote); }
    template <class T> __device__ unsigned match_any(T value) const { return __match_any_sync(__mask, value); }
    template <class T> __device__ unsigned match_all(T value, int &same) const {
        return __match_all_sync(__mask, value, &same);
    }

    template <class T> static __device__ T __combine(T value) { return __csc_uniform(value, 32); }
};

template <unsigned MaxBlockSize = 1024, unsigned = 0> struct block_tile_memory { char __bytes[8]; };

inline __device__ thread_block this_thread_block() { return thread_block(); }
template <unsigned Bytes, unsigned Threads>
__device__ thread_block this_thread_block(block_tile_memory<Bytes, Threads> &) {
    // Before sm_80 this clears the memory and waits for that; from then on the hardware reserves its own.
    if (__CUDA_ARCH__ < 800)
        __syncthreads();
    return thread_block();
}
inline __device__ grid_group this_grid() { return grid_group(); }
inline __device__ multi_grid_group this_multi_grid() { return multi_grid_group(); }
inline __device__ cluster_group this_cluster() { return cluster_group(); }
inline __device__ coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
inline __device__ thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <class Group> __device__ unsigned long long thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __device__ unsigned long long group_size(const Group &group) { return group.size(); }

// Partitions

template <unsigned Size, class Parent> __device__ thread_block_tile<Size> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size>((unsigned)parent.thread_rank() / Size, ((unsigned)parent.size() + Size - 1) / Size);
}
inline __device__ thread_group tiled_partition(const thread_group &, unsigned size) {
    return thread_group(__tile, __csc_thread_rank() % size, size);
}
inline __device__ coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    return coalesced_group(__match_any_sync(parent.__mask, parent.thread_rank() / size));
}
template <class Label> __device__ coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    return coalesced_group(__match_any_sync(parent.__mask, (unsigned long long)label));
}
template <unsigned Size, class Parent, class Label>
__device__ coalesced_group labeled_partition(const thread_block_tile<Size, Parent> &, Label label) {
    return coalesced_group(__match_any_sync(__csc_tile_mask(Size), (unsigned long long)label));
}
template <class Group> __device__ coalesced_group binary_partition(const Group &parent, bool side) {
    return labeled_partition(parent, side);
}

// Collectives

__CSC_FUNCTOR(plus, T, a + b)
__CSC_FUNCTOR(less, T, b < a ? b : a)
__CSC_FUNCTOR(greater, T, a < b ? b : a)
__CSC_FUNCTOR(bit_and, T, a & b)
__CSC_FUNCTOR(bit_or, T, a | b)
__CSC_FUNCTOR(bit_xor, T, a ^ b)

template <class Group, class T, class Operation> __device__ T reduce(const Group &group, T value, Operation &&) {
    return group.__combine(value);
}
template <class Group, class Atomic, class T, class Operation>
__device__ void reduce_update_async(const Group &group, Atomic &&total, T value, Operation &&) {
    T part = group.__combine(value);
    if (group.thread_rank() == 0)
        total.__update(part);
}
template <class Group, class Atomic, class T, class Operation>
__device__ void reduce_store_async(const Group &group, Atomic &&total, T value, Operation &&operation) {
    reduce_update_async(group, total, value, operation);
}
template <class Group, class Stored, class T, class Operation>
__device__ void reduce_store_async(const Group &group, Stored *total, T value, Operation &&) {
    T part = group.__combine(value);
    if (group.thread_rank() == 0)
        *total = part;
}
#define __CSC_GROUP_SCAN(name)                                                                                         \
    template <class Group, class T, class... Operation>                                                                \
    __device__ T name(const Group &group, T value, Operation &&...) { return __csc_varying(group.__combine(value)); }  \
    template <class Group, class Atomic, class T, class... Operation>                                                  \
    __device__ T name##_update(const Group &group, Atomic &&total, T value, Operation &&...) {                         \
        reduce_update_async(group, total, value, 0);                                                                   \
        return __csc_varying(value);                                                                                   \
    }
__CSC_GROUP_SCAN(inclusive_scan)
__CSC_GROUP_SCAN(exclusive_scan)

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
    -> decltype(function(static_cast<Arguments &&>(arguments)...)) {
    decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
    if (group.thread_rank() == 0)
        result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

// Which thread copies which bytes is unspecified, so no thread may count on having copied its own: the first
// copies all.
template <class Group, class Bytes>
__device__ void memcpy_async(const Group &group, void *destination, const void *source, const Bytes &size) {
    if (group.thread_rank() == 0)
        __csc_async_copy(destination, source, (size_t)size);
    __csc_async_commit();
}
template <class Group, class T, class Room, class Count>
__device__ void memcpy_async(const Group &group, T *destination, const Room &room, const T *source,
                             const Count &count) {
    size_t elements = (size_t)room < (size_t)count ? (size_t)room : (size_t)count;
    memcpy_async(group, destination, source, elements * sizeof(T));
}
template <unsigned Pending, class Group> __device__ void wait_prior(const Group &group) {
    __csc_async_wait(Pending);
    group.sync();
}
template <class Group> __device__ void wait(const Group &group) { wait_prior<0>(group); }

// Internals that hand-written grid barriers borrow.
namespace details {
inline __device__ bool bar_has_flipped(unsigned before, unsigned now) { return (before ^ now) >> 31; }
inline __device__ unsigned laneid() { return __csc_lane(); }
}

namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}

} // namespace cooperative_groups
