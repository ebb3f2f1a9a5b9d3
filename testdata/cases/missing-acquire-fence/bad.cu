// Plain reads that may be older than the flag that was just seen. The writer always fences.
#include <cuda/atomic>

__device__ void publish(int *data, int *ready) {
    *data = 42;
    __threadfence();
    atomicExch(ready, 1);
}

__global__ void relaxed_load(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    while (flag.load(cuda::memory_order_relaxed) == 0) {}
    out[blockIdx.x] = *data; // expect-warning: missing-acquire-fence
}

__global__ void wait_by_goto(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
again:
    if (atomicAdd(ready, 0) == 0)
        goto again;
    out[blockIdx.x] = *data; // expect-warning: missing-acquire-fence
}

__global__ void relaxed_load_in_assembly(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    int seen;
    do {
        asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(ready) : "memory");
    } while (!seen);
    out[blockIdx.x] = *data; // expect-warning: missing-acquire-fence
}

struct Future {
    int value, ready;
    __device__ int get() {
        while (*(volatile int *)&ready == 0) {}
        return value; // expect-warning: missing-acquire-fence
    }
};

__global__ void read_in_member(Future *future, int *out) {
    if (blockIdx.x == 0)
        publish(&future->value, &future->ready);
    else
        out[blockIdx.x] = future->get();
}

__global__ void leader_waits_for_the_block(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        if (threadIdx.x == 0)
            publish(data, ready);
        return;
    }
    if (threadIdx.x == 0)
        while (atomicOr(ready, 0) == 0) {}
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = *data; // expect-warning: missing-acquire-fence
}

#define AWAIT(flag) while (*(volatile int *)(flag) == 0) {}

__global__ void fence_after_the_read(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    AWAIT(ready)
    int value = *data; // expect-warning: missing-acquire-fence
    __threadfence();
    out[blockIdx.x] = value;
}

template <typename Value> __global__ void never_instantiated(Value *chain, volatile int *ready, int *tickets) {
    int link = atomicAdd(tickets, 1) + 1;
    while (ready[link - 1] == 0) {}
    Value before = chain[link - 1]; // expect-warning: missing-acquire-fence
    chain[link] = before + before;
    __threadfence();
    ready[link] = 1;
}

__global__ void lock_that_fences_on_release(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    *total += 1; // expect-note: missing-acquire-fence
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void last_block_by_countdown(int *partial, int *remaining, int *out) {
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicSub(remaining, 1) == 1)
        *out = partial[0] + partial[gridDim.x - 1]; // expect-note: missing-acquire-fence
}

__global__ void write_after_the_wait(int *data, int *ready) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    AWAIT(ready)
    *data = 7; // expect-note: missing-acquire-fence
}

void launch(int *data, int *word, Future *future, int *out) {
    relaxed_load<<<8, 1>>>(data, word, out);
    wait_by_goto<<<8, 1>>>(data, word, out);
    relaxed_load_in_assembly<<<8, 1>>>(data, word, out);
    read_in_member<<<8, 1>>>(future, out);
    leader_waits_for_the_block<<<8, 64>>>(data, word, out);
    fence_after_the_read<<<8, 1>>>(data, word, out);
    lock_that_fences_on_release<<<64, 1>>>(word, data);
    last_block_by_countdown<<<64, 1>>>(data, word, out);
    write_after_the_wait<<<2, 1>>>(data, word);
}
