// The kernels of engines_bad.cu, corrected.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_pipeline.h>

#include "../hopper.cuh"

__global__ void reads_before_the_phase_ends(int *in, int *out) {
    __shared__ int tile[128];
    __shared__ uint64_t full;
    if (threadIdx.x == 0)
        set_up(&full, 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        arrive_expecting(&full, sizeof tile);
        fetch(tile, in, sizeof tile, &full);
    }
    await(&full, 0);
    out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void refills_the_source_of_a_store(int *in, int *out) {
    __shared__ int tile[128];
    for (int round = 0; round < 4; round++) {
        tile[threadIdx.x] = round;
        fence_proxy();
        __syncthreads();
        if (threadIdx.x == 0) {
            send(out + round * 128, tile, sizeof tile);
            await_sends();
        }
        __syncthreads();
    }
}

__global__ void uses_the_accumulator_early(int *in, int *out) {
    __shared__ int a[512], b[64];
    for (int i = threadIdx.x; i < 512; i += 128)
        a[i] = in[i];
    if (threadIdx.x < 64)
        b[threadIdx.x] = in[threadIdx.x];
    fence_proxy();
    __syncthreads();
    float first[4] = {}, second[4] = {};
    multiply(first, a, b);
    multiply(second, a, b);
    await_products<1>();
    out[threadIdx.x] = first[0];
    await_products<0>();
    out[128 + threadIdx.x] = second[3];
}

__global__ void overwrites_an_operand(int *in, int *out) {
    __shared__ int a[512], b[64];
    for (int i = threadIdx.x; i < 512; i += 128)
        a[i] = in[i];
    if (threadIdx.x < 64)
        b[threadIdx.x] = in[threadIdx.x];
    fence_proxy();
    __syncthreads();
    float sums[4] = {};
    multiply(sums, a, b);
    await_products<0>();
    __syncthreads();
    a[384 + threadIdx.x] = 0;
    out[threadIdx.x] = sums[0];
}

__global__ void loads_tensor_memory_early(int *in, int *out) {
    __shared__ uint64_t done;
    if (threadIdx.x == 0)
        set_up(&done, 1);
    __syncthreads();
    __shared__ int a[512], b[64];
    for (int i = threadIdx.x; i < 512; i += 128)
        a[i] = in[i];
    if (threadIdx.x < 64)
        b[threadIdx.x] = in[threadIdx.x];
    __shared__ uint32_t sums;
    if (threadIdx.x < 32)
        ptx::tcgen05_alloc(ptx::cta_group_1, &sums, 32);
    fence_proxy();
    __syncthreads();
    if (threadIdx.x == 0)
        multiply(sums, a, b, &done);
    await(&done, 0);
    int own[2];
    ptx::tcgen05_ld_32x32b(own, sums + (threadIdx.x / 32 * 32 << 16));
    ptx::tcgen05_wait_ld();
    out[threadIdx.x] = own[0];
}

void run(int *in, int *out) {
    reads_before_the_phase_ends<<<1, 128>>>(in, out);
    refills_the_source_of_a_store<<<1, 128>>>(in, out);
    uses_the_accumulator_early<<<1, 128>>>(in, out);
    overwrites_an_operand<<<1, 128>>>(in, out);
    loads_tensor_memory_early<<<1, 128>>>(in, out);
}
