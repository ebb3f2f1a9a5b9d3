// Each thread copies a zero over a marker in shared memory and reads the slot. Copies are asynchronous from sm_80 on.
#include "../repro.cuh"

#include <cuda_pipeline.h>

constexpr int threads = 256, marker = -1;

namespace buggy {

__global__ void stage(const int *zeros, int *arrived) {
    __shared__ int staged[threads];
    staged[threadIdx.x] = marker;
    __syncthreads();
    __pipeline_memcpy_async(&staged[threadIdx.x], &zeros[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __syncthreads();
    if (staged[threadIdx.x] != marker) // expect: async-copy-wait
        atomicAdd(arrived, 1);
    __pipeline_wait_prior(0);
}

Seen run() {
    DeviceWords zeros(threads), arrived;
    stage<<<1, threads>>>(zeros.words, arrived.words);
    return arrived.result();
}

} // namespace buggy

namespace fixed {

__global__ void stage(const int *zeros, int *arrived) {
    __shared__ int staged[threads];
    staged[threadIdx.x] = marker;
    __syncthreads();
    __pipeline_memcpy_async(&staged[threadIdx.x], &zeros[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    if (staged[threadIdx.x] != marker)
        atomicAdd(arrived, 1);
}

Seen run() {
    DeviceWords zeros(threads), arrived;
    stage<<<1, threads>>>(zeros.words, arrived.words);
    return arrived.result();
}

} // namespace fixed

int main() { return demonstrate({{"values there when read", threads, buggy::run, fixed::run}}); }
