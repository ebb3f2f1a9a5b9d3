// Atomics on words that only the calling thread can see.
#include <cuda/atomic>

__global__ void scalar_parameter(int count) {
    atomicAdd(&count, 1); // expect-error: atomic-on-local
}

__global__ void local_histogram(const unsigned char *bytes, int *out) {
    int bins[4] = {};
    atomicAdd(bins + bytes[threadIdx.x] % 4, 1); // expect-error: atomic-on-local
    out[threadIdx.x] = bins[0];
}

struct Range {
    int low, high;
};
struct Statistics {
    Range range;
};

__device__ void widen(Statistics statistics, int value) {
    atomicMin(&statistics.range.low, value);  // expect-error: atomic-on-local
    atomicMax(&statistics.range.high, value); // expect-error: atomic-on-local
}

__global__ void helper_takes_a_copy(Statistics *statistics) { widen(*statistics, threadIdx.x); }

__global__ void captured_by_value(int *out) {
    __shared__ int hits;
    if (threadIdx.x == 0)
        hits = 0;
    __syncthreads();
    auto count = [copy = hits]() mutable { return atomicAdd(&copy, 1); }; // expect-error: atomic-on-local
    out[threadIdx.x] = count();
}

struct Tally {
    unsigned count;
    __device__ explicit Tally(const unsigned &shared_count) : count(shared_count) {}
    __device__ ~Tally() { atomicInc(&count, 1000u); } // expect-error: atomic-on-local
};

__global__ void member_should_be_a_reference(unsigned *count) { Tally tally(*count); }

#define BUMP(word) atomicAdd(&(word), 1)

__global__ void range_for_copies(int (*rows)[4]) {
    for (int cell : rows[blockIdx.x])
        BUMP(cell); // expect-error: atomic-on-local
}

__global__ void local_in_assembly(int *out) {
    int total = 0, old;
    int *address = &total;
    asm volatile("atom.add.s32 %0, [%1], 1;" : "=r"(old) : "l"(address) : "memory"); // expect-error: atomic-on-local
    out[threadIdx.x] = old;
}

__global__ void reference_to_parameter(Range range) {
    int &high = range.high;
    cuda::atomic_ref<int, cuda::thread_scope_device>(high).fetch_max(threadIdx.x); // expect-error: atomic-on-local
}

template <typename Sum> __global__ void never_instantiated(const Sum *values, Sum *out) {
    Sum sum = 0;
    atomicAdd(&sum, values[threadIdx.x]); // expect-error: atomic-on-local
    out[threadIdx.x] = sum;
}
