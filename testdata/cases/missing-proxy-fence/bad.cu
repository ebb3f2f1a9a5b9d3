// Ordinary accesses to shared memory, and then each kind of instruction in the async proxy.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_pipeline.h>

#include "../hopper.cuh"

__global__ void bulk_store(int *in, int *out) {
    __shared__ int tile[128];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0)
        send(out, tile, sizeof tile), await_sends(); // expect: missing-proxy-fence
}

__global__ void fence_comes_before_the_write(int *in, int *out) {
    __shared__ int tile[128];
    ptx::fence_proxy_async();
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out, tile, 512); // expect: missing-proxy-fence
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    }
}

__global__ void issuer_fences_too_early(int *in, int *out) {
    namespace tma = cuda::device::experimental;
    __shared__ int tile[128];
    tile[threadIdx.x] = threadIdx.x;
    if (threadIdx.x == 0)
        tma::fence_proxy_async_shared_cta();
    __syncthreads();
    if (threadIdx.x == 0) {
        tma::cp_async_bulk_tensor_2d_shared_to_global(in, 0, 0, tile); // expect: missing-proxy-fence
        tma::cp_async_bulk_commit_group();
        tma::cp_async_bulk_wait_group_read<0>();
    }
}

__global__ void fence_for_the_other_space(int *in, int *out) {
    __shared__ int tile[128];
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %1, %1, %1};"
                 : : "r"(shared(tile + 4 * threadIdx.x)), "r"(in[threadIdx.x]));
    asm volatile("fence.proxy.async.global;");
    __syncwarp();
    if (ptx::elect_sync(~0u))
        send(out, tile, sizeof tile), await_sends(); // expect: missing-proxy-fence
}

__global__ void wgmma_operands(int *in, int *out) {
    __shared__ int tiles[576];
    for (int i = threadIdx.x; i < 576; i += 128)
        tiles[i] = in[i];
    __syncthreads();
    float sums[4] = {};
    multiply(sums, tiles, tiles + 512); // expect: missing-proxy-fence
    await_products<0>();
    out[threadIdx.x] = sums[0];
}

__global__ void tcgen05_operands(int *in, int *out) {
    __shared__ int tiles[576];
    __shared__ uint64_t done;
    if (threadIdx.x == 0)
        set_up(&done, 1);
    __syncthreads();
    for (int i = threadIdx.x; i < 576; i += 128)
        tiles[i] = in[i];
    __syncthreads();
    if (threadIdx.x == 0)
        multiply(0, tiles, tiles + 512, &done); // expect: missing-proxy-fence
    await(&done, 0);
}

__global__ void handed_back_before_the_value_is_used(int *in, int *out) {
    __shared__ int slot[32];
    __shared__ uint64_t full, empty;
    if (threadIdx.x == 0)
        set_up(&full, 1), set_up(&empty, 32);
    __syncthreads();
    for (int round = 0; round < 4; round++) {
        if (threadIdx.x == 32) {
            await(&empty, (round + 1) % 2);
            arrive_expecting(&full, sizeof slot);
            fetch(slot, in + round * 32, sizeof slot, &full); // expect: missing-proxy-fence
        } else if (threadIdx.x < 32) {
            await(&full, round % 2);
            int value = slot[threadIdx.x];
            arrive(&empty);
            out[round * 32 + threadIdx.x] = value;
        }
    }
}

void run(int *in, int *out) {
    bulk_store<<<1, 128>>>(in, out);
    fence_comes_before_the_write<<<1, 128>>>(in, out);
    issuer_fences_too_early<<<1, 128>>>(in, out);
    fence_for_the_other_space<<<1, 32>>>(in, out);
    wgmma_operands<<<1, 128>>>(in, out);
    tcgen05_operands<<<1, 128>>>(in, out);
    handed_back_before_the_value_is_used<<<1, 64>>>(in, out);
}
