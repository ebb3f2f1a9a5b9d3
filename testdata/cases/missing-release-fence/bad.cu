// Writes that an unlock, a flag or a ticket can overtake.
#include <cuda/atomic>

struct Guard {
    int *word;
    __device__ explicit Guard(int *lock) : word(lock) {
        while (atomicCAS(word, 0, 1) != 0) {}
        __threadfence();
    }
    __device__ ~Guard() { atomicExch(word, 0); } // expect: missing-release-fence
};

__global__ void unlock_in_destructor(int *lock, int *total) {
    Guard guard(lock);
    *total += 1;
}

#define LOCK(word) while (atomicExch(word, 1) != 0) {}
#define UNLOCK(word) atomicExch(word, 0)

__global__ void neither_fence_is_one_finding(int *lock, int *total) {
    LOCK(lock)
    *total += 1;
    UNLOCK(lock); // expect: missing-release-fence
}

__global__ void volatile_data_needs_it_too(volatile int *data, volatile int *ready, int *out) {
    if (blockIdx.x == 0) {
        *data = 42;
        *ready = 1; // expect: missing-release-fence
    } else {
        while (*ready == 0) {}
        *out = *data;
    }
}

__global__ void fence_on_one_path(int *lock, int *total, const int *urgent) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    if (urgent[blockIdx.x])
        __threadfence();
    atomicExch(lock, 0); // expect: missing-release-fence
}

__global__ void write_after_the_fence(int *data, int *ready, int *out) {
    auto publish = [&] { atomicExch(ready, 1); }; // expect: missing-release-fence
    if (blockIdx.x == 0) {
        data[0] = 1;
        __threadfence();
        data[1] = 2;
        publish();
    } else {
        while (atomicAdd(ready, 0) == 0) {}
        __threadfence();
        *out = data[0] + data[1];
    }
}

__global__ void relaxed_store_in_assembly(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        *data = 42;
        asm volatile("st.relaxed.gpu.s32 [%0], %1;" ::"l"(ready), "r"(1) : "memory"); // expect: missing-release-fence
    } else {
        while (*(volatile int *)ready == 0) {}
        __threadfence();
        *out = *data;
    }
}

__global__ void acquire_is_no_release(int *partial, int *tickets, int *out) {
    cuda::atomic_ref<int, cuda::thread_scope_device> arrived(*tickets);
    partial[blockIdx.x] = blockIdx.x * 3;
    if (arrived.fetch_add(1, cuda::memory_order_acquire) == gridDim.x - 1) { // expect: missing-release-fence
        int sum = 0;
        for (int block = 0; block < gridDim.x; block++)
            sum += partial[block];
        *out = sum;
    }
}

template <typename Value> __global__ void never_instantiated(int *lock, Value *total, Value amount) {
    if (threadIdx.x != 0)
        return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total = *total + amount;
    atomicExch(lock, 0); // expect: missing-release-fence
}

__device__ int mailbox, mailbox_full;

__global__ void post(int value) {
    mailbox = value;
    atomicExch(&mailbox_full, 1); // expect: missing-release-fence
}

__global__ void collect(int *out) {
    while (atomicOr(&mailbox_full, 0) == 0) {}
    __threadfence();
    *out = mailbox;
}

void launch(int *word, int *data, int *out) {
    unlock_in_destructor<<<64, 1>>>(word, data);
    neither_fence_is_one_finding<<<64, 1>>>(word, data);
    volatile_data_needs_it_too<<<2, 1>>>(data, word, out);
    fence_on_one_path<<<64, 1>>>(word, data, out);
    write_after_the_fence<<<2, 1>>>(data, word, out);
    relaxed_store_in_assembly<<<2, 1>>>(data, word, out);
    acquire_is_no_release<<<64, 1>>>(data, word, out);
}
