// Barriers under conditions that every thread of the block decides alike.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void block_index_and_parameter(int *values, int limit) {
    if (blockIdx.x % 2 == 0 && limit > 3)
        __syncthreads();
    values[blockIdx.x * 128 + threadIdx.x] = 1;
}

__global__ void uniform_by_arithmetic(int *values, int rows) {
    int i = blockIdx.x * 128 + threadIdx.x;
    if (i / 128 < rows)
        __syncthreads();
    values[i] = 1;
}

__global__ void guard_that_the_launch_satisfies(int *values) {
    if (threadIdx.x < 128)
        __syncthreads();
    values[blockIdx.x * 128 + threadIdx.x] = 1;
}

__global__ void stride_divides_the_bound(int *values) {
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) {
        values[blockIdx.x * 1024 + i] = i;
        __syncthreads();
    }
}

__global__ void all_load_one_address(const int *lengths, int *values) {
    for (int step = 0; step < lengths[blockIdx.x]; step++)
        __syncthreads();
    values[blockIdx.x * 128 + threadIdx.x] = 1;
}

__global__ void broadcast_in_shared_memory(int *next, int *values, int jobs) {
    __shared__ int job;
    for (;;) {
        if (threadIdx.x == 0)
            job = atomicAdd(next, 1);
        __syncthreads();
        if (job >= jobs)
            break;
        atomicAdd(&values[job], 1);
        __syncthreads();
    }
}

__global__ void decided_by_a_block_count(const int *in, int *values) {
    int i = blockIdx.x * 128 + threadIdx.x;
    if (__syncthreads_count(in[i] > 0) > 10)
        cg::this_thread_block().sync();
    values[i] = 1;
}

__global__ void whole_block_returns(int *values, int blocks) {
    if (blockIdx.x >= blocks)
        return;
    __syncthreads();
    values[blockIdx.x * 128 + threadIdx.x] = 1;
}

__global__ void only_a_warp_barrier(int *values) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    if (warp.meta_group_rank() == 0)
        warp.sync();
    values[blockIdx.x * 128 + threadIdx.x] = 1;
}

template <bool Ordered> __global__ void never_instantiated(int *values) {
    if (Ordered)
        __syncthreads();
    values[threadIdx.x] = 1;
}

void launch(const int *in, int *next, int *values, int n) {
    block_index_and_parameter<<<8, 128>>>(values, n);
    uniform_by_arithmetic<<<8, 128>>>(values, n);
    guard_that_the_launch_satisfies<<<8, 128>>>(values);
    stride_divides_the_bound<<<8, 128>>>(values);
    all_load_one_address<<<8, 128>>>(in, values);
    broadcast_in_shared_memory<<<8, 128>>>(next, values, n);
    decided_by_a_block_count<<<8, 128>>>(in, values);
    whole_block_returns<<<8, 128>>>(values, n);
    only_a_warp_barrier<<<8, 128>>>(values);
}
