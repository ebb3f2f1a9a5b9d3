// flags: --arch sm_100a
// Tensor memory may go to another block as soon as it is freed.
#include <cstdint>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

static __device__ uint32_t allocate() {
    __shared__ uint32_t columns;
    if (threadIdx.x < 32)
        ptx::tcgen05_alloc(ptx::cta_group_1, &columns, 32);
    __syncthreads();
    return columns;
}

static __device__ int load(uint32_t columns) {
    int own[2];
    ptx::tcgen05_ld_32x32b(own, columns + (threadIdx.x / 32 * 32 << 16));
    ptx::tcgen05_wait_ld();
    return own[0];
}

__global__ void frees_early(int *out) {
    uint32_t columns = allocate();
    out[threadIdx.x] = load(columns);
    if (threadIdx.x < 32)
        ptx::tcgen05_dealloc(ptx::cta_group_1, columns, 32); // expect: async-copy-wait
}

__global__ void frees_after_a_barrier(int *out) {
    uint32_t columns = allocate();
    out[threadIdx.x] = load(columns);
    __syncthreads();
    if (threadIdx.x < 32)
        ptx::tcgen05_dealloc(ptx::cta_group_1, columns, 32);
}

__global__ void own_quarter_and_no_wait(int *out) {
    uint32_t columns = allocate();
    int own[2] = {1, 2};
    ptx::tcgen05_st_32x32b(columns, own);
    ptx::tcgen05_wait_st();
    ptx::tcgen05_ld_32x32b(own, columns);
    out[threadIdx.x] = own[0];
    __syncthreads();
    if (threadIdx.x < 32)
        ptx::tcgen05_dealloc(ptx::cta_group_1, columns, 32);
}

void run(int *out) {
    own_quarter_and_no_wait<<<1, 128>>>(out);
    frees_early<<<1, 128>>>(out);
    frees_after_a_barrier<<<1, 128>>>(out);
}
