// Atomics that reach shared or global memory through something local.
#include <cuda/atomic>

struct Range {
    int low, high;
};

__device__ void widen(Range &range, int value) {
    atomicMin(&range.low, value);
    atomicMax(&range.high, value);
}

__global__ void helper_takes_a_reference(Range *range) { widen(*range, threadIdx.x); }

struct Counters {
    int *words[2];
};

__global__ void copy_holds_pointers(Counters counters) { atomicAdd(counters.words[threadIdx.x % 2], 1); }

__global__ void pointer_captured_by_value(int *total) {
    auto count = [=] { atomicAdd(total, 1); };
    count();
}

__global__ void shared_captured_by_reference(int *out) {
    __shared__ int hits;
    if (threadIdx.x == 0)
        hits = 0;
    __syncthreads();
    int &alias = hits;
    auto count = [&] { return atomicAdd(&alias, 1); };
    out[threadIdx.x] = count();
}

struct Tally {
    unsigned &count;
    __device__ explicit Tally(unsigned &shared_count) : count(shared_count) {}
    __device__ ~Tally() { atomicInc(&count, 1000u); }
};

__global__ void reference_member(unsigned *count) { Tally tally(*count); }

__global__ void range_for_by_reference(int (*rows)[4]) {
    for (int &cell : rows[blockIdx.x])
        atomicAdd(&cell, 1);
}

__global__ void static_local_is_global(int *out) {
    static int next;
    out[threadIdx.x] = atomicAdd(&next, 1);
}

__global__ void only_the_expected_value_is_local(int *word) {
    int expected = 0;
    cuda::atomic_ref<int, cuda::thread_scope_device> owner(*word);
    owner.compare_exchange_strong(expected, threadIdx.x + 1);
}

__global__ void pointer_redirected_before_use(int *total) {
    int fallback = 0;
    int *target = &fallback;
    *target = 1;
    target = total;
    atomicAdd(target, fallback);
}
