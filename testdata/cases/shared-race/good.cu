// Shared accesses that a barrier orders, that never meet, or that do no harm when they do.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

struct BarrierOnExit {
    __device__ ~BarrierOnExit() { asm volatile("bar.sync 0;" ::: "memory"); }
};

__global__ void barrier_in_destructor(int *values) {
    __shared__ int staged[128];
    {
        BarrierOnExit phase;
        staged[threadIdx.x] = values[threadIdx.x];
    }
    values[threadIdx.x] = staged[127 - threadIdx.x];
}

__global__ void two_atomics(int *out) {
    __shared__ int extreme;
    if (threadIdx.x == 0)
        extreme = 0;
    cg::sync(cg::this_thread_block());
    atomicMax(&extreme, out[threadIdx.x]);
    atomicOr(&extreme, 1);
    cg::this_thread_block().sync();
    out[threadIdx.x] = extreme;
}

__global__ void all_store_the_same_value(int *values) {
    __shared__ bool any_negative;
    any_negative = false;
    __syncthreads();
    if (values[threadIdx.x] < 0)
        any_negative = true;
    __syncthreads();
    values[threadIdx.x] = any_negative;
}

__global__ void swapped_pointers(int *values, int rounds) {
    __shared__ int first[128], second[128];
    int *from = first, *to = second;
    from[threadIdx.x] = values[threadIdx.x];
    while (rounds-- > 0) {
        __syncthreads();
        to[threadIdx.x] = from[(threadIdx.x + 1) % 128];
        int *spare = from;
        from = to;
        to = spare;
    }
    values[threadIdx.x] = from[threadIdx.x];
}

__global__ void carved_apart(const float *in, float *out) {
    extern __shared__ char pool[];
    double *wide = reinterpret_cast<double *>(pool);
    float *narrow = reinterpret_cast<float *>(wide + blockDim.x);
    wide[threadIdx.x] = in[threadIdx.x];
    narrow[threadIdx.x] = in[threadIdx.x] * 2.f;
    __syncthreads();
    out[threadIdx.x] = wide[127 - threadIdx.x] + narrow[127 - threadIdx.x];
}

__global__ void fields_of_one_element(int *values) {
    __shared__ int2 pairs[128];
    pairs[threadIdx.x].x = values[threadIdx.x];
    pairs[127 - threadIdx.x].y = threadIdx.x;
    __syncthreads();
    values[threadIdx.x] = pairs[threadIdx.x].x * pairs[threadIdx.x].y;
}

__global__ void polled_mailbox(int *out) {
    __shared__ volatile int mailbox;
    if (threadIdx.x == 0)
        mailbox = 0;
    __syncthreads();
    if (threadIdx.x == 64)
        mailbox = 42;
    if (threadIdx.x == 0) {
        int value;
        while ((value = mailbox) == 0) {}
        *out = value;
    }
}

template <typename Value, int Size> __global__ void never_instantiated(const Value *in, Value *out) {
    __shared__ Value sums[Size];
    sums[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

// Only a stride of 0 would make two threads meet.
__global__ void unknown_stride(int *values, int stride) {
    extern __shared__ int rows[];
    rows[threadIdx.x * stride] = values[threadIdx.x]; // allow-note: shared-race
    values[threadIdx.x] = rows[threadIdx.x * stride] + 1; // allow-note: shared-race
}

__global__ void single_thread(int *values) {
    __shared__ int last;
    last = values[threadIdx.x];
    values[threadIdx.x] = last + 1;
}

void launch(const float *in, float *out, int *values, int rounds) {
    barrier_in_destructor<<<1, 128>>>(values);
    two_atomics<<<1, 128>>>(values);
    all_store_the_same_value<<<1, 128>>>(values);
    swapped_pointers<<<1, 128>>>(values, rounds);
    carved_apart<<<1, 128, 128 * 12>>>(in, out);
    fields_of_one_element<<<1, 128>>>(values);
    polled_mailbox<<<1, 128>>>(values);
    single_thread<<<1, 1>>>(values);
}
