// Asynchronous copies that are awaited before their destination is read.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

__device__ void copy_word(int *to, const int *from) {
    unsigned address = __cvta_generic_to_shared(to);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(from));
}

template <int Pending> __device__ void wait_groups() { asm volatile("cp.async.wait_group %0;" ::"n"(Pending)); }

#define COMMIT() asm volatile("cp.async.commit_group;")

__global__ void wait_all_commits_too(const int *in, int *out) {
    __shared__ int staged[128];
    copy_word(&staged[threadIdx.x], &in[threadIdx.x]);
    asm volatile("cp.async.wait_all;");
    out[threadIdx.x] = staged[threadIdx.x];
}

struct AwaitOnExit {
    __device__ ~AwaitOnExit() {
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
    }
};

__global__ void wait_then_barrier(const int *in, int *out) {
    __shared__ int staged[128];
    {
        AwaitOnExit loading;
        __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], 4);
    }
    out[threadIdx.x] = staged[127 - threadIdx.x];
}

__global__ void reads_only_the_older_group(const int *in, int *out) {
    __shared__ int older[128], newer[128];
    copy_word(&older[threadIdx.x], &in[threadIdx.x]);
    COMMIT();
    copy_word(&newer[threadIdx.x], &in[128 + threadIdx.x]);
    COMMIT();
    wait_groups<1>();
    int first = older[threadIdx.x];
    wait_groups<0>();
    out[threadIdx.x] = first + newer[threadIdx.x];
}

__global__ void last_round_drains(const int *in, int *out, int rounds) {
    __shared__ int stages[2][128];
    int sum = 0;
    copy_word(&stages[0][threadIdx.x], &in[threadIdx.x]);
    COMMIT();
    for (int round = 0; round < rounds; round++) {
        if (round + 1 < rounds) {
            copy_word(&stages[(round + 1) % 2][threadIdx.x], &in[(round + 1) * 128 + threadIdx.x]);
            COMMIT();
            wait_groups<1>();
        } else {
            wait_groups<0>();
        }
        __syncthreads();
        sum += stages[round % 2][127 - threadIdx.x];
        __syncthreads();
    }
    out[threadIdx.x] = sum;
}

__global__ void group_copy_and_wait(const int *in, int *out) {
    __shared__ int staged[128];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, staged, in, sizeof staged);
    cg::wait(block);
    out[threadIdx.x] = staged[127 - threadIdx.x];
}

__global__ void pipeline_read_after_consumer_wait(const int *in, int *out) {
    __shared__ int staged[128];
    auto pipeline = cuda::make_pipeline();
    pipeline.producer_acquire();
    cuda::memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(int), pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    out[threadIdx.x] = staged[threadIdx.x];
    pipeline.consumer_release();
}

__global__ void warp_barrier_for_a_neighbour(const int *in, int *out) {
    __shared__ int staged[128];
    copy_word(&staged[threadIdx.x], &in[threadIdx.x]);
    COMMIT();
    wait_groups<0>();
    __syncwarp();
    out[threadIdx.x] = staged[threadIdx.x ^ 1];
}

void launch(const int *in, int *out, int rounds) {
    wait_all_commits_too<<<1, 128>>>(in, out);
    wait_then_barrier<<<1, 128>>>(in, out);
    reads_only_the_older_group<<<1, 128>>>(in, out);
    last_round_drains<<<1, 128>>>(in, out, rounds);
    group_copy_and_wait<<<1, 128>>>(in, out);
    pipeline_read_after_consumer_wait<<<1, 128>>>(in, out);
    warp_barrier_for_a_neighbour<<<1, 128>>>(in, out);
}
