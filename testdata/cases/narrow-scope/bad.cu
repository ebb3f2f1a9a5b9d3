// Block-scope atomics and fences on words that several blocks use.
#include <cuda/atomic>

__global__ void block_scope_reference(int *word) {
    cuda::atomic_ref<int, cuda::thread_scope_block> total(*word);
    total.fetch_add(1, cuda::memory_order_relaxed); // expect: narrow-scope
}

struct Counter {
    cuda::atomic<unsigned, cuda::thread_scope_block> value;
    __device__ void bump() { ++value; } // expect: narrow-scope
};

__global__ void block_scope_member(Counter *counter) { counter->bump(); }

__global__ void scope_in_assembly(int *word) {
    asm volatile("red.relaxed.cta.add.s32 [%0], 1;" ::"l"(word) : "memory"); // expect: narrow-scope
}

__global__ void two_blocks_share_a_slice(int *peaks) {
    auto raise = [&](int value) { atomicMax_block(&peaks[blockIdx.x / 2], value); }; // expect: narrow-scope
    raise(threadIdx.x);
}

__global__ void mixed_with_device_scope(int *word) {
    if (blockIdx.x == 0)
        atomicAdd_block(word, 1); // expect: narrow-scope
    else
        atomicAdd(word, 1);
}

#define FENCE() asm volatile("membar.cta;" ::: "memory")

__global__ void narrow_fence_before_unlock(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    FENCE(); // expect: narrow-scope
    atomicExch(lock, 0);
}

__global__ void narrow_fence_after_wait(int *data, volatile int *ready, int *out) {
    if (blockIdx.x == 0) {
        *data = 42;
        __threadfence();
        *ready = 1;
        return;
    }
    while (*ready == 0) {}
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_block); // expect: narrow-scope
    out[blockIdx.x] = *data;
}

template <typename Value> __global__ void never_instantiated(const Value *values, Value *sum) {
    atomicAdd_block(sum, values[blockIdx.x * blockDim.x + threadIdx.x]); // expect: narrow-scope
}

void launch(int *word, Counter *counter, int *data, int *out) {
    block_scope_reference<<<8, 64>>>(word);
    block_scope_member<<<8, 64>>>(counter);
    scope_in_assembly<<<8, 64>>>(word);
    two_blocks_share_a_slice<<<8, 64>>>(data);
    mixed_with_device_scope<<<8, 64>>>(word);
    narrow_fence_before_unlock<<<8, 1>>>(word, data);
    narrow_fence_after_wait<<<8, 1>>>(data, word, out);
}
