// Exchanges within a warp that a warp barrier orders, or that use no memory.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void warp_barrier(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp();
    values[threadIdx.x] = staged[threadIdx.x ^ 1];
}

__global__ void warp_barrier_in_assembly(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
    values[threadIdx.x] = staged[threadIdx.x ^ 31];
}

__global__ void exchange_within_a_tile(int *values) {
    __shared__ int staged[128];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    staged[threadIdx.x] = values[threadIdx.x];
    tile.sync();
    values[threadIdx.x] = staged[threadIdx.x ^ 7];
}

__global__ void exchange_within_each_half(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp(threadIdx.x % 32 < 16 ? 0x0000ffffu : 0xffff0000u);
    values[threadIdx.x] = staged[threadIdx.x ^ 8];
}

__global__ void read_barrier_write_barrier(int *values) {
    __shared__ int sums[64];
    sums[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32) {
        for (int distance = 32; distance > 0; distance /= 2) {
            int sum = sums[threadIdx.x] + sums[threadIdx.x + distance];
            __syncwarp();
            sums[threadIdx.x] = sum;
            __syncwarp();
        }
        values[threadIdx.x] = sums[0];
    }
}

__global__ void registers_only(int *values) {
    int sum = values[threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffffu, sum, distance);
    values[threadIdx.x] = sum;
}

__global__ void lockstep_only_on_old_targets(int *values) {
    __shared__ volatile int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
#if __CUDA_ARCH__ >= 700
    __syncwarp();
#endif
    values[threadIdx.x] = staged[threadIdx.x ^ 1];
}

void launch(int *values) {
    warp_barrier<<<1, 128>>>(values);
    warp_barrier_in_assembly<<<1, 128>>>(values);
    exchange_within_a_tile<<<1, 128>>>(values);
    exchange_within_each_half<<<1, 128>>>(values);
    read_barrier_write_barrier<<<1, 64>>>(values);
    registers_only<<<1, 128>>>(values);
    lockstep_only_on_old_targets<<<1, 128>>>(values);
}
