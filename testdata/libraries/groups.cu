// Correct code over cooperative groups, atomics, barriers and pipelines.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

template <unsigned Size> __device__ int fold(cg::thread_block_tile<Size> tile, int value) {
    return tile.shfl_down(value, 1) + tile.shfl(make_int2(value, 0), 0).x + tile.ballot(value) + tile.any(value);
}

__global__ void tiles(int *values, int *sum) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32, cg::thread_block> warp = cg::tiled_partition<32>(block);
    cg::thread_block_tile<8> eighth = cg::tiled_partition<8>(warp);
    int value = values[cg::this_grid().thread_rank()];
    value = fold(eighth, value) + cg::reduce(warp, value, cg::plus<int>()) + cg::exclusive_scan(warp, value);
    cg::coalesced_group alike = cg::labeled_partition(warp, value & 3);
    value += alike.shfl(value, 0) + cg::binary_partition(warp, value > 0).size() + warp.meta_group_rank();
    cg::invoke_one(warp, [&] { atomicAdd(sum, value); });
    cg::reduce_update_async(warp, cuda::atomic_ref<int, cuda::thread_scope_device>(*sum), value, cg::plus<int>());
}

__global__ void __cluster_dims__(2, 1, 1) clusters(int *out) {
    __shared__ int mine;
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x == 0)
        mine = cluster.block_rank();
    cluster.sync();
    if (threadIdx.x == 0)
        out[blockIdx.x] = *cluster.map_shared_rank(&mine, cluster.block_rank() ^ 1);
    cluster.barrier_wait(cluster.barrier_arrive());
}

__device__ cuda::atomic<float, cuda::thread_scope_device> real_sum;
__device__ cuda::std::atomic<int *> cursor;
__device__ cuda::std::atomic_flag seen;

__global__ void atomics(unsigned *word, cuda::std::atomic<int> *counter) {
    cuda::atomic_ref<unsigned> reference(*word);
    unsigned expected = reference.load(cuda::memory_order_relaxed);
    while (!reference.compare_exchange_weak(expected, expected * 2, cuda::std::memory_order_acq_rel)) {}
    reference.fetch_max(3);
    real_sum += 1.f;
    ++cursor;
    cuda::std::atomic_fetch_add_explicit(counter, int(seen.test_and_set()), cuda::std::memory_order_relaxed);
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_block);
}

__global__ void copies(int *out, const int *in) {
    __shared__ int first[64], second[64], third[64], fourth[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, block.size());
    auto pipeline = cuda::make_pipeline(block, &state);

    cg::memcpy_async(block, first, in, sizeof first);
    cg::wait(block);
    cuda::memcpy_async(block, second, in, cuda::aligned_size_t<4>(sizeof second), barrier);
    barrier.wait(barrier.arrive());
    pipeline.producer_acquire();
    cuda::memcpy_async(block, third, in, sizeof third, pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    __pipeline_memcpy_async(fourth + threadIdx.x, in + threadIdx.x, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    unsigned other = 63 - threadIdx.x;
    out[threadIdx.x] = first[other] + second[other] + third[other] + fourth[threadIdx.x];
    pipeline.consumer_release();
}

void run(int *out, const int *in) { copies<<<1, 64>>>(out, in); }
