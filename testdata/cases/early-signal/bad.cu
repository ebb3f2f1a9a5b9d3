// One thread signals for its block while the others may still be writing. Block 0 produces and block 1 consumes.
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

__device__ void consume(const int *data, int *ready, int *out) {
    while (atomicAdd(ready, 0) == 0) {}
    __threadfence();
    out[threadIdx.x] = data[127 - threadIdx.x];
}

__global__ void release_store_by_the_leader(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, out);
    data[threadIdx.x] = threadIdx.x;
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    if (threadIdx.x == 0)
        flag.store(1, cuda::memory_order_release); // expect: early-signal
}

__global__ void barrier_before_the_writes(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, out);
    __syncthreads();
    data[threadIdx.x] = threadIdx.x;
    __threadfence();
    if (threadIdx.x == blockDim.x - 1)
        *(volatile int *)ready = 1; // expect: early-signal
}

__global__ void only_a_warp_barrier(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, out);
    auto block = cg::this_thread_block();
    auto signal = [=] { atomicExch(ready, 1); }; // expect: early-signal
    data[block.thread_rank()] = 1;
    __threadfence();
    cg::tiled_partition<32>(block).sync();
    if (block.thread_rank() == 0)
        signal();
}

#define LEADER_ONLY if (threadIdx.x == 0)

__global__ void signal_in_assembly(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, out);
    data[threadIdx.x] = threadIdx.x;
    LEADER_ONLY asm volatile("red.release.gpu.add.s32 [%0], 1;" ::"l"(ready) : "memory"); // expect: early-signal
}

struct BlockLock {
    int *word;
    __device__ explicit BlockLock(int *lock) : word(lock) {
        if (threadIdx.x == 0) {
            while (atomicCAS(word, 0, 1) != 0) {}
            __threadfence();
        }
        __syncthreads();
    }
    __device__ ~BlockLock() {
        __threadfence();
        if (threadIdx.x == 0)
            atomicExch(word, 0); // expect: early-signal
    }
};

__global__ void unlock_in_destructor(int *lock, int *totals) {
    BlockLock held(lock);
    totals[threadIdx.x] += 1;
}

template <typename Value> __global__ void never_instantiated(Value *rows, volatile int *turn, int *tickets) {
    __shared__ int row;
    if (threadIdx.x == 0) {
        row = atomicAdd(tickets, 1);
        while (*turn != row) {}
        __threadfence();
    }
    __syncthreads();
    rows[(row + 1) * blockDim.x + threadIdx.x] = rows[row * blockDim.x + threadIdx.x];
    __threadfence();
    if (threadIdx.x == 0)
        *turn = row + 1; // expect: early-signal
}

void launch(int *data, int *word, int *out) {
    release_store_by_the_leader<<<2, 128>>>(data, word, out);
    barrier_before_the_writes<<<2, 128>>>(data, word, out);
    only_a_warp_barrier<<<2, 128>>>(data, word, out);
    signal_in_assembly<<<2, 128>>>(data, word, out);
    unlock_in_destructor<<<8, 128>>>(word, data);
}
