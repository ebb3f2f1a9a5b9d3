// Stages of 32 rows, of which wgmma reads 64: the rest is the next stage, and those products are dropped.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/ptx>

#include "../hopper.cuh"

template <int Awaited> __device__ void multiply_first_stage(const int *in, float *out, int *stages, const int *b) {
    __shared__ uint64_t full[2];
    if (threadIdx.x == 0)
        for (int stage = 0; stage < 2; stage++) {
            set_up(&full[stage], 1);
            arrive_expecting(&full[stage], 1024);
            fetch(stages + 256 * stage, in + 256 * stage, 1024, &full[stage]);
        }
    __syncthreads();
    await(&full[Awaited], 0);
    float sums[4] = {};
    if (Awaited == 0)
        multiply(sums, stages, b); // expect-note: async-copy-wait
    else
        multiply(sums, stages, b); // expect-warning: async-copy-wait
    await_products<0>();
    if (threadIdx.x < 64)
        out[threadIdx.x] = sums[0];
}

__global__ void __launch_bounds__(128) awaits_its_own_stage(const int *in, float *out) {
    __shared__ __align__(128) int stages[512], b[64];
    multiply_first_stage<0>(in, out, stages, b);
}

__global__ void __launch_bounds__(128) awaits_the_other_stage(const int *in, float *out) {
    __shared__ __align__(128) int stages[512], b[64];
    multiply_first_stage<1>(in, out, stages, b);
}
