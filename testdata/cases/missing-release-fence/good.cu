// Hand-overs whose writes are ordered before the signal, or that need no order.
#include <cuda/atomic>

struct Guard {
    int *word;
    __device__ explicit Guard(int *lock) : word(lock) {
        while (atomicCAS(word, 0, 1) != 0) {}
        __threadfence();
    }
    __device__ ~Guard() {
        __threadfence();
        atomicExch(word, 0);
    }
};

__global__ void fence_in_destructor(int *lock, int *total) {
    Guard guard(lock);
    *total += 1;
}

__device__ void await(int *ready) {
    while (atomicAdd(ready, 0) == 0) {}
    __threadfence();
}

__global__ void all_fence_then_barrier(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        data[threadIdx.x] = threadIdx.x;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0)
            atomicExch(ready, 1);
    } else {
        await(ready);
        out[threadIdx.x] = data[63 - threadIdx.x];
    }
}

__global__ void barrier_then_leader_fences(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        data[threadIdx.x] = threadIdx.x;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicExch(ready, 1);
        }
    } else {
        await(ready);
        out[threadIdx.x] = data[63 - threadIdx.x];
    }
}

__global__ void release_store_in_assembly(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        *data = 42;
        asm volatile("st.release.gpu.s32 [%0], %1;" ::"l"(ready), "r"(1) : "memory");
    } else {
        await(ready);
        *out = *data;
    }
}

__global__ void library_fence(int *data, int *ready, int *out) {
    if (blockIdx.x == 0) {
        *data = 42;
        cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
        atomicExch(ready, 1);
    } else {
        await(ready);
        *out = *data;
    }
}

__global__ void default_order_is_enough(int *data, int *ready, int *out) {
    cuda::atomic_ref<int> flag(*ready);
    if (blockIdx.x == 0) {
        *data = 42;
        flag = 1;
    } else {
        while (flag.load() == 0) {}
        *out = *data;
    }
}

__global__ void append_for_a_later_kernel(int *queue, int *length, int *visited) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    visited[i] = 1;
    queue[atomicAdd(length, 1)] = i;
}

__global__ void value_is_the_flag(int *log, int *word, int *out) {
    log[blockIdx.x] = 1;
    if (blockIdx.x == 0) {
        atomicExch(word, 42);
    } else {
        int value;
        while ((value = atomicAdd(word, 0)) == 0) {}
        *out = value;
    }
}

void launch(int *word, int *data, int *out) {
    fence_in_destructor<<<64, 1>>>(word, data);
    all_fence_then_barrier<<<2, 64>>>(data, word, out);
    barrier_then_leader_fences<<<2, 64>>>(data, word, out);
    release_store_in_assembly<<<2, 1>>>(data, word, out);
    library_fence<<<2, 1>>>(data, word, out);
    default_order_is_enough<<<2, 1>>>(data, word, out);
    append_for_a_later_kernel<<<8, 64>>>(data, word, out);
    value_is_the_flag<<<2, 1>>>(data, word, out);
}
