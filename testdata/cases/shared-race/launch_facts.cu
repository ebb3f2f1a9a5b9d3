// What is known of the launch decides whether one exchange is a race, and of which kind.
#include <assert.h>

__global__ void __launch_bounds__(32) bounded_to_one_warp(int *values) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x]; // expect: implicit-warp-sync
}

__global__ void asserted_to_be_one_warp(int *values) {
    extern __shared__ int staged[];
    assert(blockDim.x == 32);
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void assumed_to_be_one_warp(int *values) {
    extern __shared__ int staged[];
    __builtin_assume(blockDim.x <= 32);
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void array_holds_one_warp(int *values) {
    __shared__ int staged[32];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void nothing_is_known(int *values) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x]; // expect: shared-race
}

template <int Threads> __global__ void one_finding_for_all_instantiations(int *values) {
    __shared__ int staged[Threads];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp();
    values[threadIdx.x] = staged[Threads - 1 - threadIdx.x]; // expect: shared-race
}

template __global__ void one_finding_for_all_instantiations<512>(int *);

void launch(int *values) {
    one_finding_for_all_instantiations<32><<<1, 32>>>(values);
    one_finding_for_all_instantiations<64><<<1, 64>>>(values);
    one_finding_for_all_instantiations<128><<<1, 128>>>(values);
}

// No launch is visible, and the small array is no sign of a small block.
__global__ void small_array_under_a_guard(const int *in, int *out) {
    __shared__ int counts[4], total;
    if (threadIdx.x < 4)
        counts[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 32)
        total = counts[0] + counts[3];
    out[threadIdx.x] = total; // expect: shared-race
}
