// Signals that follow every write that they announce. Block 0 produces and block 1 consumes.
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

__device__ void consume(const int *data, int *ready, int signals, int *out) {
    while (atomicAdd(ready, 0) < signals) {}
    __threadfence();
    out[threadIdx.x] = data[blockDim.x - 1 - threadIdx.x];
}

__global__ void group_barrier_then_release(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, 1, out);
    data[threadIdx.x] = threadIdx.x;
    cg::this_thread_block().sync();
    if (threadIdx.x == 0)
        cuda::atomic_ref<int, cuda::thread_scope_device>(*ready).store(1, cuda::memory_order_release);
}

__global__ void leader_writes_everything(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, 1, out);
    if (threadIdx.x == 0) {
        for (int i = 0; i < 128; i++)
            data[i] = i;
        __threadfence();
        atomicExch(ready, 1);
    }
}

__global__ void every_thread_signals(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, 128, out);
    data[threadIdx.x] = threadIdx.x;
    __threadfence();
    atomicAdd(ready, 1);
}

__global__ void block_is_one_warp(int *data, int *ready, int *out) {
    if (blockIdx.x == 1)
        return consume(data, ready, 1, out);
    data[threadIdx.x] = threadIdx.x;
    __threadfence();
    __syncwarp();
    if (threadIdx.x == 0)
        atomicExch(ready, 1);
}

__global__ void other_writes_are_not_announced(int *scratch, int *partial, int *tickets, int *out) {
    scratch[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
    if (threadIdx.x != 0)
        return;
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicAdd(tickets, 1) == gridDim.x - 1) {
        __threadfence();
        *out = partial[0] + partial[1];
    }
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
        __syncthreads();
        if (threadIdx.x == 0)
            atomicExch(word, 0);
    }
};

__global__ void barrier_in_destructor(int *lock, int *totals) {
    BlockLock held(lock);
    totals[threadIdx.x] += 1;
}

__global__ void progress_that_nobody_tests(int *data, int *blocks_done) {
    data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    if (threadIdx.x == 0)
        atomicAdd(blocks_done, 1);
}

void launch(int *scratch, int *data, int *word, int *out) {
    group_barrier_then_release<<<2, 128>>>(data, word, out);
    leader_writes_everything<<<2, 128>>>(data, word, out);
    every_thread_signals<<<2, 128>>>(data, word, out);
    block_is_one_warp<<<2, 32>>>(data, word, out);
    other_writes_are_not_announced<<<8, 128>>>(scratch, data, word, out);
    barrier_in_destructor<<<8, 128>>>(word, data);
    progress_that_nobody_tests<<<8, 128>>>(data, word);
}
