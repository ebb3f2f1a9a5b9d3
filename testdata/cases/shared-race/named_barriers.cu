// Barriers whose members the checker does not work out must not lead to a warning.
#include <cuda/barrier>

__global__ void producer_and_consumer_warps(int *values) {
    __shared__ int staged[32];
    if (threadIdx.x < 32) {
        staged[threadIdx.x] = values[threadIdx.x];
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        values[threadIdx.x] = staged[threadIdx.x - 32]; // allow-note: shared-race
    }
}

__global__ void barrier_object(int *values) {
    __shared__ int staged[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0)
        init(&barrier, 64);
    __syncthreads();
    staged[threadIdx.x] = values[threadIdx.x];
    barrier.arrive_and_wait();
    values[threadIdx.x] = staged[63 - threadIdx.x]; // allow-note: shared-race
}

void launch(int *values) {
    producer_and_consumer_warps<<<1, 64>>>(values);
    barrier_object<<<1, 64>>>(values);
}
