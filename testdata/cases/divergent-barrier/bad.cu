// Block barriers that only some live threads reach, or reach a different number of times.
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
namespace cg = cooperative_groups;

__global__ void inside_the_reduction_guard(int *values) {
    __shared__ int sums[128];
    sums[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    for (int half = 64; half > 0; half /= 2) {
        if (threadIdx.x < half) {
            sums[threadIdx.x] += sums[threadIdx.x + half];
            __syncthreads(); // expect: divergent-barrier
        }
    }
    values[threadIdx.x] = sums[threadIdx.x];
}

__global__ void skipped_by_goto(int *values) {
    if (threadIdx.x >= 96)
        goto store;
    asm volatile("bar.sync 0;" ::: "memory"); // expect: divergent-barrier
store:
    values[threadIdx.x] = 1;
}

struct Phase {
    __device__ ~Phase() { __syncthreads(); } // expect: divergent-barrier
};

__global__ void in_a_destructor(int *values) {
    if (threadIdx.x / 32 == 1) {
        Phase phase;
        values[threadIdx.x] = 0;
    }
    values[threadIdx.x] += 1;
}

__global__ void skipped_by_continue(const int *in, int *out) {
    int sum = 0;
    for (int row = 0; row < 8; row++) {
        int value = in[row * 128 + threadIdx.x];
        if (value == 0)
            continue;
        sum += value;
        cg::sync(cg::this_thread_block()); // expect: divergent-barrier
    }
    out[threadIdx.x] = sum;
}

__global__ void short_circuit(const int *in, int *out) {
    out[threadIdx.x] = threadIdx.x < 100 && __syncthreads_and(in[threadIdx.x]); // expect: divergent-barrier
}

__global__ void collective_under_a_guard(const int *in, int *out) {
    using Reduce = cub::BlockReduce<int, 128>;
    __shared__ Reduce::TempStorage storage;
    int sum = 0;
    if (threadIdx.x < 100)
        sum = Reduce(storage).Sum(in[threadIdx.x]); // expect: divergent-barrier
    out[threadIdx.x] = sum;
}

#define BARRIER() __syncthreads()

__global__ void return_leaves_only_the_lambda(int *values) {
    auto step = [&] {
        if (threadIdx.x % 2)
            return;
        BARRIER(); // expect: divergent-barrier
    };
    step();
    values[threadIdx.x] = 1;
}

__global__ void warp_vote_is_not_block_wide(const int *in, int *out) {
    if (__any_sync(0xffffffffu, in[threadIdx.x]))
        __syncthreads(); // expect: divergent-barrier
    out[threadIdx.x] = 1;
}

template <typename Value> __global__ void never_instantiated(Value *values) {
    unsigned rounds = threadIdx.x;
    do {
        __syncthreads(); // expect: divergent-barrier
    } while (rounds /= 2);
    values[threadIdx.x] = Value();
}

__global__ void returned_threads_leave_slots_unwritten(const int *in, int *out) {
    __shared__ int staged[128];
    if (threadIdx.x >= 100)
        return;
    staged[threadIdx.x] = in[threadIdx.x];
    __syncthreads(); // expect-warning: divergent-barrier
    out[threadIdx.x] = staged[127 - threadIdx.x];
}

__global__ void returned_threads_are_not_missed(const int *in, int *out) {
    __shared__ int staged[128];
    if (threadIdx.x >= 100)
        return;
    staged[threadIdx.x] = in[threadIdx.x];
    __syncthreads(); // expect-note: divergent-barrier
    out[threadIdx.x] = staged[99 - threadIdx.x];
}

void launch(const int *in, int *out) {
    inside_the_reduction_guard<<<1, 128>>>(out);
    skipped_by_goto<<<1, 128>>>(out);
    in_a_destructor<<<1, 128>>>(out);
    skipped_by_continue<<<1, 128>>>(in, out);
    short_circuit<<<1, 128>>>(in, out);
    collective_under_a_guard<<<1, 128>>>(in, out);
    return_leaves_only_the_lambda<<<1, 128>>>(out);
    warp_vote_is_not_block_wide<<<1, 128>>>(in, out);
    returned_threads_leave_slots_unwritten<<<1, 128>>>(in, out);
    returned_threads_are_not_missed<<<1, 128>>>(in, out);
}

__device__ void mirror_first_hundred(const int *in, int *out) {
    __shared__ int staged[128];
    if (threadIdx.x >= 100)
        return;
    staged[threadIdx.x] = in[threadIdx.x];
    __syncthreads(); // expect-note: divergent-barrier
    out[threadIdx.x] = staged[99 - threadIdx.x];
}

__global__ void returning_from_the_last_call_ends_the_thread(const int *in, int *out) { mirror_first_hundred(in, out); }

__device__ void rotate_first_hundred(const int *in, int *out) {
    __shared__ int staged[128];
    if (threadIdx.x >= 100)
        return;
    staged[threadIdx.x] = in[threadIdx.x];
    __syncthreads(); // expect: divergent-barrier
    out[threadIdx.x] = staged[(threadIdx.x + 1) % 100];
}

__global__ void returning_to_more_work_does_not(const int *in, int *out, int *done) {
    rotate_first_hundred(in, out);
    done[threadIdx.x] = 1;
}

void rotate(const int *in, int *out, int *done) { returning_to_more_work_does_not<<<1, 128>>>(in, out, done); }
