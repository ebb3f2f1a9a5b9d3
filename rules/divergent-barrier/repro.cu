// Half of a block meets an extra barrier, so the other half's next barrier pairs with it and opens too soon.
// This cannot hang: whole warps diverge, and a barrier does not wait for warps that have ended.
#include "../repro.cuh"

constexpr int threads = 128, middle = threads / 2;

namespace buggy {

__global__ void two_stages(int *right) {
    __shared__ int first[middle], second[middle];
    if (threadIdx.x < middle) {
        first[threadIdx.x] = 42;
        second[threadIdx.x] = 0;
        __syncthreads(); // expect: divergent-barrier
        work_for_a_while();
        second[threadIdx.x] = first[middle - 1 - threadIdx.x];
    }
    __syncthreads();
    if (second[threadIdx.x % middle] == 42)
        atomicAdd(right, 1);
}

Seen run() {
    DeviceWords right;
    two_stages<<<1, threads>>>(right.words);
    return right.result();
}

} // namespace buggy

namespace fixed {

__global__ void two_stages(int *right) {
    __shared__ int first[middle], second[middle];
    if (threadIdx.x < middle) {
        first[threadIdx.x] = 42;
        second[threadIdx.x] = 0;
    }
    __syncthreads();
    if (threadIdx.x < middle) {
        work_for_a_while();
        second[threadIdx.x] = first[middle - 1 - threadIdx.x];
    }
    __syncthreads();
    if (second[threadIdx.x % middle] == 42)
        atomicAdd(right, 1);
}

Seen run() {
    DeviceWords right;
    two_stages<<<1, threads>>>(right.words);
    return right.result();
}

} // namespace fixed

int main() { return demonstrate({{"threads that read the result", threads, buggy::run, fixed::run}}); }
