// The kernels of bad.cu, corrected.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_pipeline.h>

#include "../hopper.cuh"

__global__ void one_lane_of_each_warp_arrives(int *in, int *out) {
    __shared__ uint64_t ready;
    if (threadIdx.x == 0)
        set_up(&ready, 4);
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        arrive(&ready);
    await(&ready, 0);
}

__global__ void expects_both_halves(int *in, int *out) {
    __shared__ int tile[256];
    __shared__ uint64_t full;
    if (threadIdx.x == 0)
        set_up(&full, 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, 1024);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in, 512, &full);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile + 128, in + 128, 512, &full);
    }
    while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}
    out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void producer_starts_on_parity(int *in, int *out) {
    __shared__ int slot[32];
    __shared__ uint64_t full, empty;
    if (threadIdx.x == 0)
        set_up(&full, 32), set_up(&empty, 32);
    __syncthreads();
    int lane = threadIdx.x % 32;
    for (int round = 0; round < 6; round++) {
        if (threadIdx.x < 32) {
            await(&empty, (round + 1) % 2);
            slot[lane] = in[round * 32 + lane];
            arrive(&full);
        } else {
            await(&full, round % 2);
            out[round * 32 + lane] = slot[31 - lane];
            arrive(&empty);
        }
    }
}

__global__ void named_barrier_counts_idle_warp(int *in, int *out) {
    __shared__ int slot[32];
    if (threadIdx.x < 32) {
        slot[threadIdx.x] = in[threadIdx.x];
        asm volatile("bar.arrive 1, 64;");
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync 1, 64;");
        out[threadIdx.x] = slot[threadIdx.x - 32];
    } else
        asm volatile("bar.sync 2, 32;");
    __syncthreads();
}

__global__ void roles_wait_for_each_other(int *in, int *out) {
    if (threadIdx.x < 32) {
        __barrier_sync_count(1, 64);
        __barrier_sync_count(2, 64);
    } else {
        __barrier_sync_count(1, 64);
        __barrier_sync_count(2, 64);
    }
}

__global__ void leaves_without_dropping(int *in, int *out) {
    __shared__ BlockBarrier step;
    if (threadIdx.x == 0)
        init(&step, blockDim.x);
    __syncthreads();
    if (threadIdx.x >= 48) {
        step.arrive_and_drop();
        return;
    }
    for (int round = 0; round < 3; round++)
        step.arrive_and_wait();
}

__global__ void idle_warp_counts_as_a_consumer(int *in, int *out) {
    __shared__ int stages[2][32];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    bool produces = threadIdx.x < 32;
    auto role = produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, role);
    int lane = threadIdx.x % 32;
    for (int round = 0; round < 5; round++) {
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(&stages[round % 2][lane], &in[round * 32 + lane], sizeof(int), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            if (threadIdx.x < 64)
                out[round * 32 + lane] = stages[round % 2][31 - lane];
            pipe.consumer_release();
        }
    }
}

__global__ void copy_spends_no_arrival(int *in, int *out) {
    __shared__ int tile[32];
    __shared__ uint64_t full;
    if (threadIdx.x == 0)
        set_up(&full, 32);
    __syncthreads();
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
    __pipeline_arrive_on(&full);
    __mbarrier_arrive(&full);
    while (!__mbarrier_try_wait_parity(&full, false, 1000)) {}
    out[threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void __cluster_dims__(2) both_arrive_in_the_first_block(int *in, int *out) {
    __shared__ uint64_t told;
    if (threadIdx.x == 0)
        set_up(&told, 2);
    cg::this_cluster().sync();
    if (threadIdx.x < 2)
        arrive_in_block(&told, threadIdx.x);
    await(&told, 0);
    cg::this_cluster().sync();
}

void run(int *in, int *out) {
    one_lane_of_each_warp_arrives<<<1, 128>>>(in, out);
    expects_both_halves<<<1, 128>>>(in, out);
    producer_starts_on_parity<<<1, 64>>>(in, out);
    named_barrier_counts_idle_warp<<<1, 96>>>(in, out);
    roles_wait_for_each_other<<<1, 64>>>(in, out);
    leaves_without_dropping<<<1, 64>>>(in, out);
    idle_warp_counts_as_a_consumer<<<1, 96>>>(in, out);
    copy_spends_no_arrival<<<1, 32>>>(in, out);
    both_arrive_in_the_first_block<<<2, 32>>>(in, out);
}

// Nothing instantiates this, so `init` must be found from the type of its argument.
template <int Stages> __global__ void ring_of_any_length() {
    __shared__ BlockBarrier full[Stages];
    if (threadIdx.x == 0)
        init(&full[Stages - 1], blockDim.x);
    __syncthreads();
    full[Stages - 1].arrive_and_wait();
}
