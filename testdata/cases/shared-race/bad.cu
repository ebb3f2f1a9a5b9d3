// Threads of different warps touch the same shared bytes with no barrier between.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void transpose(const float *in, float *out) {
    __shared__ float tile[16][17];
    tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 16 + threadIdx.x];
    out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // expect: shared-race
}

__device__ float broadcast(float value, int from) {
    __shared__ float slot;
    if (threadIdx.x == from)
        slot = value; // expect: shared-race
    __syncthreads();
    return slot;
}

__global__ void helper_called_twice(float *values) {
    float mine = values[threadIdx.x];
    float first = broadcast(mine, 0);
    float last = broadcast(mine, 127);
    values[threadIdx.x] = first + last;
}

__global__ void back_edge_by_goto(int *values, int rounds) {
    __shared__ int ring[128];
    int carried = values[threadIdx.x];
next_round:
    ring[threadIdx.x] = carried; // expect: shared-race
    __syncthreads();
    carried = ring[(threadIdx.x + 32) % 128];
    if (--rounds > 0)
        goto next_round;
    values[threadIdx.x] = carried;
}

__global__ void carved_too_close(const float *in, float *out) {
    extern __shared__ char pool[];
    double *wide = reinterpret_cast<double *>(pool);
    float *narrow = reinterpret_cast<float *>(pool + blockDim.x * sizeof(float));
    wide[threadIdx.x] = in[threadIdx.x];
    narrow[threadIdx.x] = in[threadIdx.x] * 2.f; // expect: shared-race
    __syncthreads();
    out[threadIdx.x] = wide[threadIdx.x] + narrow[threadIdx.x];
}

__global__ void dynamic_memory_under_two_names(int *values) {
    extern __shared__ int keys[];
    extern __shared__ int ranks[];
    keys[threadIdx.x] = values[threadIdx.x];
    ranks[127 - threadIdx.x] = threadIdx.x; // expect: shared-race
    __syncthreads();
    values[threadIdx.x] = keys[threadIdx.x] + ranks[threadIdx.x];
}

__global__ void vector_store_scalar_load(const float4 *in, float *out) {
    __shared__ __align__(16) float staged[512];
    reinterpret_cast<float4 *>(staged)[threadIdx.x] = in[threadIdx.x];
    out[threadIdx.x] = staged[threadIdx.x]; // expect: shared-race
}

__global__ void tile_sync_is_too_small(int *values) {
    __shared__ int staged[128];
    auto block = cg::this_thread_block();
    auto at = [&](unsigned rank) -> int & { return staged[rank]; };
    at(block.thread_rank()) = values[block.thread_rank()];
    cg::tiled_partition<32>(block).sync();
    values[block.thread_rank()] = at(127 - block.thread_rank()); // expect: shared-race
}

template <typename Value, int Size> __global__ void never_instantiated(const Value *in, Value *out) {
    __shared__ Value sums[Size];
    sums[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1)
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // expect: shared-race
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void atomic_against_plain_read(int *out) {
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    atomicAdd(&count, 1);
    out[threadIdx.x] = count; // expect: shared-race
}

__global__ void different_values_to_one_word(int *out) {
    __shared__ volatile int winner;
    winner = threadIdx.x; // expect: shared-race
    __syncthreads();
    out[threadIdx.x] = winner;
}

__global__ void loaded_index_against_whole_array(const int *order, int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = staged[order[threadIdx.x]]; // expect: shared-race
}

__global__ void scatter_may_be_a_permutation(const int *order, int *values) {
    __shared__ int staged[128];
    staged[order[threadIdx.x]] = values[threadIdx.x]; // expect-note: shared-race
    __syncthreads();
    values[threadIdx.x] = staged[threadIdx.x];
}

void launch(const float *in, const float4 *vectors, float *out, const int *order, int *values, int rounds) {
    transpose<<<1, dim3(16, 16)>>>(in, out);
    helper_called_twice<<<1, 128>>>(out);
    back_edge_by_goto<<<1, 128>>>(values, rounds);
    carved_too_close<<<1, 128, 128 * 12>>>(in, out);
    dynamic_memory_under_two_names<<<1, 128, 1024>>>(values);
    vector_store_scalar_load<<<1, 128>>>(vectors, out);
    tile_sync_is_too_small<<<1, 128>>>(values);
    atomic_against_plain_read<<<1, 128>>>(values);
    different_values_to_one_word<<<1, 128>>>(values);
    loaded_index_against_whole_array<<<1, 128>>>(order, values);
    scatter_may_be_a_permutation<<<1, 128>>>(order, values);
}
