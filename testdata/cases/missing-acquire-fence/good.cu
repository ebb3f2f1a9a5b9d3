// Reads after a wait that are ordered, that bypass the cache, or that the flag does not guard.
#include <cuda/atomic>

__device__ void publish(int *data, int *ready) {
    *data = 42;
    __threadfence();
    atomicExch(ready, 1);
}

__device__ void spin(volatile int *ready) {
    while (*ready == 0) {}
}

__global__ void acquire_load(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    while (flag.load(cuda::memory_order_acquire) == 0) {}
    out[blockIdx.x] = *data;
}

__global__ void acquire_load_in_assembly(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    int seen;
    do {
        asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(ready) : "memory");
    } while (!seen);
    out[blockIdx.x] = *data;
}

__global__ void fence_in_assembly(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    spin(ready);
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
    out[blockIdx.x] = *data;
}

__global__ void volatile_read(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    spin(ready);
    const volatile int &fresh = *data;
    out[blockIdx.x] = fresh;
}

__global__ void atomic_read(int *data, int *ready, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    spin(ready);
    out[blockIdx.x] = atomicAdd(data, 0);
}

__global__ void leader_fences_then_barrier(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        if (threadIdx.x == 0)
            publish(data, ready);
        return;
    }
    if (threadIdx.x == 0) {
        spin(ready);
        __threadfence();
    }
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = *data;
}

__global__ void reads_input_that_nobody_writes(int *data, int *ready, const int *input, int *out) {
    if (blockIdx.x == 0)
        return publish(data, ready);
    spin(ready);
    int scale = input[blockIdx.x];
    __threadfence();
    out[blockIdx.x] = scale * *data;
}

void launch(int *data, int *word, const int *input, int *out) {
    acquire_load<<<8, 1>>>(data, word, out);
    acquire_load_in_assembly<<<8, 1>>>(data, word, out);
    fence_in_assembly<<<8, 1>>>(data, word, out);
    volatile_read<<<8, 1>>>(data, word, out);
    atomic_read<<<8, 1>>>(data, word, out);
    leader_fences_then_barrier<<<8, 64>>>(data, word, out);
    reads_input_that_nobody_writes<<<8, 1>>>(data, word, input, out);
}
