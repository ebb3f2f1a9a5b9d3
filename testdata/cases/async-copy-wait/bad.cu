// The destination of an asynchronous copy is read while the copy may still be in flight.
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

__global__ void barrier_is_no_wait(const int *in, int *out) {
    __shared__ int staged[128];
    copy_word(&staged[threadIdx.x], &in[threadIdx.x]);
    COMMIT();
    __syncthreads();
    out[threadIdx.x] = staged[threadIdx.x]; // expect: async-copy-wait
}

__global__ void never_committed(const int *in, int *out) {
    __shared__ int staged[128];
    copy_word(&staged[threadIdx.x], &in[threadIdx.x]);
    wait_groups<0>();
    out[threadIdx.x] = staged[threadIdx.x]; // expect: async-copy-wait
}

__global__ void other_thread_reads_without_barrier(const int *in, int *out) {
    __shared__ int staged[128];
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = staged[127 - threadIdx.x]; // expect: async-copy-wait
}

__global__ void barrier_before_the_wait(const int *in, int *out) {
    __shared__ int staged[128];
    auto mirrored = [&] { return staged[127 - threadIdx.x]; }; // expect: async-copy-wait
    copy_word(&staged[threadIdx.x], &in[threadIdx.x]);
    __syncthreads();
    asm volatile("cp.async.wait_all;");
    out[threadIdx.x] = mirrored();
}

__global__ void last_round_commits_nothing(const int *in, int *out) {
    __shared__ int stages[2][128];
    int sum = 0;
    copy_word(&stages[0][threadIdx.x], &in[threadIdx.x]);
    COMMIT();
    for (int round = 0; round < 4; round++) {
        if (round < 3) {
            copy_word(&stages[(round + 1) % 2][threadIdx.x], &in[(round + 1) * 128 + threadIdx.x]);
            COMMIT();
        }
        wait_groups<1>();
        sum += stages[round % 2][threadIdx.x]; // expect: async-copy-wait
    }
    out[threadIdx.x] = sum;
}

__global__ void group_copy_with_sync_for_wait(const int *in, int *out) {
    __shared__ int staged[128];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, staged, in, sizeof staged);
    block.sync();
    out[threadIdx.x] = staged[threadIdx.x]; // expect: async-copy-wait
}

__global__ void pipeline_read_before_consumer_wait(const int *in, int *out) {
    __shared__ int staged[128];
    auto pipeline = cuda::make_pipeline();
    pipeline.producer_acquire();
    cuda::memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(int), pipeline);
    pipeline.producer_commit();
    out[threadIdx.x] = staged[threadIdx.x]; // expect: async-copy-wait
    pipeline.consumer_wait();
    pipeline.consumer_release();
}

template <typename Value> __global__ void never_instantiated(const Value *in, Value *out) {
    __shared__ Value staged[128];
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(Value));
    __pipeline_commit();
    out[threadIdx.x] = staged[threadIdx.x]; // expect: async-copy-wait
}

void launch(const int *in, int *out) {
    barrier_is_no_wait<<<1, 128>>>(in, out);
    never_committed<<<1, 128>>>(in, out);
    other_thread_reads_without_barrier<<<1, 128>>>(in, out);
    barrier_before_the_wait<<<1, 128>>>(in, out);
    last_round_commits_nothing<<<1, 128>>>(in, out);
    group_copy_with_sync_for_wait<<<1, 128>>>(in, out);
    pipeline_read_before_consumer_wait<<<1, 128>>>(in, out);
}
