// The hazards of groups, atomics and pipelines, each beside the nearest use that has none.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

__device__ void wait_for(cg::thread_group group) { group.sync(); }

__global__ void erased_block_orders_the_block(int *out) {
    __shared__ int slots[64];
    slots[threadIdx.x] = out[threadIdx.x];
    wait_for(cg::this_thread_block());
    out[threadIdx.x] = slots[63 - threadIdx.x];
}

__global__ void erased_tile_orders_the_tile(int *out) {
    __shared__ int slots[64];
    slots[threadIdx.x] = out[threadIdx.x];
    wait_for(cg::tiled_partition(cg::this_thread_block(), 16));
    out[threadIdx.x] = slots[threadIdx.x ^ 15];
}

__global__ void tile_orders_no_more(int *out) {
    __shared__ int slots[64];
    slots[threadIdx.x] = out[threadIdx.x];
    cg::tiled_partition<32>(cg::this_thread_block()).sync();
    out[threadIdx.x] = slots[threadIdx.x ^ 32]; // expect: shared-race
}

__global__ void reduction_orders_nothing(int *out) {
    __shared__ int slots[64];
    slots[threadIdx.x] = out[threadIdx.x];
    int sum = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), 1, cg::plus<int>());
    out[threadIdx.x] = sum + slots[threadIdx.x ^ 1]; // expect: implicit-warp-sync
}

__global__ void one_tile_shuffles(int *out) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (tile.meta_group_rank() == 1)
        out[threadIdx.x] = tile.shfl_xor(out[threadIdx.x], 4);
}

// With no launch in view, asking for a rank must not make the block look three-dimensional.
__global__ void never_launched(int *out) {
    __shared__ int slots[64];
    cg::thread_block block = cg::this_thread_block();
    slots[threadIdx.x] = out[cg::this_grid().thread_rank()];
    block.sync();
    out[blockIdx.x * blockDim.x + threadIdx.x] = slots[0];
}

__global__ void group_copy_is_not_awaited(int *out, const int *in) {
    __shared__ int slots[64];
    cg::memcpy_async(cg::this_thread_block(), slots, in, sizeof slots);
    __syncthreads();
    out[threadIdx.x] = slots[threadIdx.x]; // expect: async-copy-wait
}

__global__ void pipeline_waits_for_the_oldest(int *out, const int *in) {
    __shared__ int slots[2][64];
    auto pipeline = cuda::make_pipeline();
    for (int stage = 0; stage < 2; stage++) {
        cuda::memcpy_async(&slots[stage][threadIdx.x], in + stage * 64 + threadIdx.x, sizeof(int), pipeline);
        pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    int sum = slots[0][threadIdx.x];
    out[threadIdx.x] = sum + slots[1][threadIdx.x]; // expect: async-copy-wait
}

__global__ void default_order_publishes(int *data, cuda::atomic<int> *ready) {
    if (blockIdx.x == 0) {
        data[0] = 7;
        *ready = 1;
    } else {
        ready->wait(0);
        data[1] = data[0];
    }
}

__global__ void relaxed_order_does_not(int *data, cuda::atomic<int> *ready) {
    if (blockIdx.x == 0) {
        data[0] = 7;
        ready->store(1, cuda::memory_order_relaxed); // expect: missing-release-fence
    } else {
        ready->wait(0);
        data[1] = data[0];
    }
}

void run(int *out, const int *in, cuda::atomic<int> *ready) {
    erased_block_orders_the_block<<<1, 64>>>(out);
    erased_tile_orders_the_tile<<<1, 64>>>(out);
    tile_orders_no_more<<<1, 64>>>(out);
    reduction_orders_nothing<<<1, 64>>>(out);
    one_tile_shuffles<<<1, 64>>>(out);
    group_copy_is_not_awaited<<<1, 64>>>(out, in);
    pipeline_waits_for_the_oldest<<<1, 64>>>(out, in);
    default_order_publishes<<<2, 1>>>(out, ready);
    relaxed_order_does_not<<<2, 1>>>(out, ready);
}
