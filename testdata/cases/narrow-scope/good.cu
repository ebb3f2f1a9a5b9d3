// Block scope on words that only one block uses, and wider scopes elsewhere.
#include <cuda/atomic>

__global__ void on_shared_memory(int *out) {
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_block> next(count);
    out[blockIdx.x * blockDim.x + threadIdx.x] = next.fetch_add(1, cuda::memory_order_relaxed);
}

__global__ void one_word_per_block(int *peaks) {
    atomicMax_block(&peaks[blockIdx.y * gridDim.x + blockIdx.x], threadIdx.x);
}

__global__ void loaded_index_stays_in_the_slice(const unsigned *values, int *bins) {
    atomicAdd_block(&bins[blockIdx.x * 16 + values[blockIdx.x * blockDim.x + threadIdx.x] % 16], 1);
}

__global__ void launched_as_one_block(int *word) { atomicAdd_block(word, 1); }

__global__ void only_one_block_takes_part(int *word) {
    if (blockIdx.x == 0)
        atomicAdd_block(word, 1);
}

__global__ void device_scope_in_assembly(int *word) {
    asm volatile("red.relaxed.gpu.add.s32 [%0], 1;" ::"l"(word) : "memory");
}

__global__ void lock_for_each_block(int *locks, int *totals) {
    if (threadIdx.x % 32 != 0)
        return;
    while (atomicCAS_block(&locks[blockIdx.x], 0, 1) != 0) {}
    __threadfence_block();
    totals[blockIdx.x] += 1;
    __threadfence_block();
    atomicExch_block(&locks[blockIdx.x], 0);
}

__global__ void wide_fence_as_well(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence_block();
    __threadfence_system();
    atomicExch(lock, 0);
}

void launch(const unsigned *values, int *word, int *data) {
    on_shared_memory<<<8, 64>>>(data);
    one_word_per_block<<<dim3(4, 4), 64>>>(data);
    loaded_index_stays_in_the_slice<<<8, 64>>>(values, data);
    launched_as_one_block<<<1, 64>>>(word);
    only_one_block_takes_part<<<8, 64>>>(word);
    device_scope_in_assembly<<<8, 64>>>(word);
    lock_for_each_block<<<8, 128>>>(word, data);
    wide_fence_as_well<<<8, 1>>>(word, data);
}
