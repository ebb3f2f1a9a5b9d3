// The kernels of bad.cu, corrected.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_pipeline.h>

#include "../hopper.cuh"

__global__ void __cluster_dims__(2) reads_after_the_last_barrier(int *in, int *out) {
    __shared__ int tile[64];
    cg::cluster_group cluster = cg::this_cluster();
    tile[threadIdx.x] = in[threadIdx.x];
    cluster.sync();
    out[cluster.thread_rank()] = *cluster.map_shared_rank(&tile[threadIdx.x], cluster.block_rank() ^ 1);
    cluster.sync();
}

__global__ void __cluster_dims__(2) writes_before_the_first_barrier(int *in, int *out) {
    __shared__ int tile[64];
    cg::cluster_group cluster = cg::this_cluster();
    cluster.sync();
    cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x] = in[threadIdx.x];
    cluster.sync();
    out[cluster.thread_rank()] = tile[threadIdx.x];
}

__global__ void __cluster_dims__(2) arrives_and_does_not_wait(int *in, int *out) {
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
    atomicAdd((int *)__cluster_map_shared_rank(&count, 0), 1);
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
}

__global__ void __cluster_dims__(2) load_in_ptx(int *in, int *out) {
    __shared__ int word;
    word = *in;
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
    asm volatile("{ .reg .b32 far; mapa.shared::cluster.u32 far, %1, 0; ld.shared::cluster.u32 %0, [far]; }"
                 : "=r"(out[blockIdx.x]) : "r"(shared(&word)));
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
}

__global__ void __cluster_dims__(2) last_arrival_is_not_awaited(int *in, int *out) {
    __shared__ uint64_t empty;
    if (threadIdx.x == 0)
        set_up(&empty, 1);
    cg::this_cluster().sync();
    if (threadIdx.x == 0)
        arrive_in_block(&empty, ptx::get_sreg_cluster_ctarank() ^ 1);
    await(&empty, 0);
}

__global__ void __cluster_dims__(2) asynchronous_store(int *in, int *out) {
    __shared__ int word;
    __shared__ uint64_t full;
    cg::cluster_group cluster = cg::this_cluster();
    set_up(&full, 1);
    arrive_expecting(&full, sizeof word);
    cluster.sync();
    int peer = cluster.block_rank() ^ 1;
    ptx::st_async(cluster.map_shared_rank(&word, peer), *in, cluster.map_shared_rank(&full, peer));
    await(&full, 0);
}

__global__ void __cluster_dims__(2) multicast_to_a_block_that_leaves(int *in, int *out) {
    __shared__ int tile[64];
    __shared__ uint64_t full;
    set_up(&full, 1);
    arrive_expecting(&full, sizeof tile);
    cg::this_cluster().sync();
    if (blockIdx.x == 0)
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in, 256, &full, uint16_t(3));
    await(&full, 0);
}

void run(int *in, int *out) {
    reads_after_the_last_barrier<<<2, 64>>>(in, out);
    writes_before_the_first_barrier<<<2, 64>>>(in, out);
    arrives_and_does_not_wait<<<2, 64>>>(in, out);
    load_in_ptx<<<2, 1>>>(in, out);
    last_arrival_is_not_awaited<<<2, 32>>>(in, out);
    asynchronous_store<<<2, 1>>>(in, out);
    multicast_to_a_block_that_leaves<<<2, 1>>>(in, out);
}

// Whoever calls this sees to it that the other block is running.
__device__ void tell_neighbour(int value) {
    __shared__ int mailbox;
    *cg::this_cluster().map_shared_rank(&mailbox, cg::this_cluster().block_rank() ^ 1) = value;
}
