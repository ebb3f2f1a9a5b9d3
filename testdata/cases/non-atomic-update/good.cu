// Updates that are atomic, locked, or made by one thread for each address.
#include <cuda/atomic>

__global__ void compound_assignment_is_atomic(int *word) {
    cuda::atomic_ref<int, cuda::thread_scope_device> total(*word);
    total += 2;
}

__global__ void under_a_lock(int *lock, int *total) {
    if (threadIdx.x != 0)
        return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    atomicExch(total, *total + 1);
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void grid_stride(float *values, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        values[i] *= 2.f;
}

__global__ void first_thread_of_the_grid(int *launches) {
    if (blockIdx.x * blockDim.x + threadIdx.x == 0)
        ++*launches;
}

__global__ void one_word_per_warp(int *counts) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 32 == 0)
        counts[i / 32] += 1;
}

__global__ void puts_back_what_it_took(float *total, const float *amounts) {
    float carried = amounts[blockIdx.x * blockDim.x + threadIdx.x];
    do {
        float taken = atomicExch(total, 0.f);
        carried = atomicExch(total, taken + carried);
    } while (carried != 0.f);
}

__global__ void exchange_of_another_word(int *latest, const int *values) {
    atomicExch(latest, values[blockIdx.x * blockDim.x + threadIdx.x] + 1);
}

__global__ void threads_take_turns(int *totals) {
    for (int turn = 0; turn < 4; turn++) {
        if (threadIdx.x == turn)
            totals[blockIdx.x] += turn;
        __syncthreads();
    }
}

// No launch is visible and blockIdx is never read, so this may well run as one block.
__global__ void probably_one_block(int *values) { values[threadIdx.x] += 1; }

void launch(int *word, int *integers, float *values, const float *amounts, int n) {
    compound_assignment_is_atomic<<<8, 64>>>(word);
    under_a_lock<<<8, 64>>>(word, integers);
    grid_stride<<<8, 64>>>(values, n);
    first_thread_of_the_grid<<<8, 64>>>(word);
    one_word_per_warp<<<8, 64>>>(integers);
    puts_back_what_it_took<<<8, 64>>>(values, amounts);
    exchange_of_another_word<<<8, 64>>>(word, integers);
    threads_take_turns<<<8, 64>>>(integers);
}
