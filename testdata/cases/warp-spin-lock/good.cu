// Locks that one lane of a warp takes, and loops on atomics that are no locks.
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

__device__ void add_under_lock(int *lock, int *total, int amount) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += amount;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void last_lane_only(int *lock, int *total) {
    if ((threadIdx.x & 31) == 31)
        add_under_lock(lock, total, 1);
}

__global__ void leader_of_a_whole_warp(int *lock, int *total) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    if (warp.thread_rank() == 0)
        add_under_lock(lock, total, 1);
}

__global__ void lane_from_assembly(int *lock, int *total) {
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    if (lane == 0)
        add_under_lock(lock, total, 1);
}

__global__ void first_of_each_wide_row(int *lock, int *total) {
    if (threadIdx.x == 0)
        add_under_lock(lock, total, threadIdx.y);
}

__global__ void one_thread_blocks(int *lock, int *total) { add_under_lock(lock, total, 1); }

__global__ void lanes_take_turns(int *lock, int *total) {
    for (int turn = 0; turn < 32; turn++) {
        if (threadIdx.x % 32 == turn)
            add_under_lock(lock, total, 1);
        __syncwarp();
    }
}

__global__ void multiply_by_retry(int *product, const int *factors) {
    int factor = factors[blockIdx.x * blockDim.x + threadIdx.x];
    int seen = *product, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(product, assumed, assumed * factor);
    } while (seen != assumed);
}

__global__ void maximum_by_compare_exchange(float *word, const float *values) {
    cuda::atomic_ref<float, cuda::thread_scope_device> best(*word);
    float mine = values[blockIdx.x * blockDim.x + threadIdx.x];
    float seen = best.load(cuda::memory_order_relaxed);
    while (seen < mine && !best.compare_exchange_weak(seen, mine, cuda::memory_order_relaxed)) {}
}

__global__ void quadratic_probing(int *table, const int *keys) {
    int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned step = 0; atomicCAS(&table[(key + step * step) % 4093], 0, key) != 0; step++) {}
}

__global__ void release_in_success_branch(int *lock, int *total) {
    for (bool done = false; !done;) {                // allow-note: warp-spin-lock
        if (atomicCAS(lock, 0, 1) == 0) {            // allow-note: warp-spin-lock
            __threadfence();
            *total += 1;
            __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
}

void launch(int *lock, int *total, const int *integers, float *word, const float *values) {
    last_lane_only<<<8, 128>>>(lock, total);
    leader_of_a_whole_warp<<<8, 128>>>(lock, total);
    lane_from_assembly<<<8, 128>>>(lock, total);
    first_of_each_wide_row<<<8, dim3(32, 4)>>>(lock, total);
    one_thread_blocks<<<64, 1>>>(lock, total);
    lanes_take_turns<<<8, 64>>>(lock, total);
    multiply_by_retry<<<8, 128>>>(total, integers);
    maximum_by_compare_exchange<<<8, 128>>>(word, values);
    quadratic_probing<<<8, 128>>>(total, integers);
    release_in_success_branch<<<8, 128>>>(lock, total);
}
