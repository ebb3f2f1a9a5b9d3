// Races in code that made-up inputs do not reach by chance, and correct kernels that the same search must leave alone.
#include <cub/cub.cuh>

__global__ void skipped_round_skips_its_barrier(const float *mask, float *out, int rounds) {
    __shared__ float row[128];
    for (int round = 0; round < rounds; round++) {
        row[threadIdx.x] = mask[round * 128 + threadIdx.x]; // expect: shared-race
        __syncthreads();
        bool is_empty = true;
        for (int i = threadIdx.x % 32; i < 128; i += 32)
            is_empty = is_empty && isinf(row[i]);
        if (__all_sync(~0u, is_empty))
            continue;
        out[round * 128 + threadIdx.x] = row[127 - threadIdx.x];
        __syncthreads();
    }
}

__global__ void everyone_stores_the_leaders_result(const float *in, float *out) {
    using Reduce = cub::BlockReduce<float, 128>;
    __shared__ Reduce::TempStorage scratch;
    __shared__ float total;
    total = Reduce(scratch).Sum(in[threadIdx.x]); // expect: shared-race
    __syncthreads();
    out[threadIdx.x] = in[threadIdx.x] / total;
}

// The count decides who reaches the barrier, so every caller passes one value to the whole block.
__device__ void uncalled_running_total(const int *in, int *out, int count) {
    __shared__ int carry;
    for (int i = 0; i < count; i++) {
        if (threadIdx.x == 0)
            carry = in[i]; // expect: shared-race
        __syncthreads();
        out[i * blockDim.x + threadIdx.x] = carry;
    }
}

__device__ void uncalled_update_of_the_callers_registers(float *sums, const float *in, int count) {
    for (int i = 0; i < count; i++)
        sums[0] += in[i] * __shfl_xor_sync(~0u, in[threadIdx.x], 1);
}

__global__ void only_one_key_matches(const int *keys, int wanted, int *out) {
    __shared__ int place;
    if (keys[threadIdx.x] == wanted)
        place = threadIdx.x; // allow-note: shared-race
    __syncthreads();
    out[threadIdx.x] = place;
}

__global__ void store_and_exchange_of_one_value(const float *in, int *out) {
    __shared__ int is_any;
    if (in[threadIdx.x] > 0)
        is_any = 1;
    else if (in[threadIdx.x] < -1)
        atomicExch(&is_any, 1);
    __syncthreads();
    out[threadIdx.x] = is_any;
}

__global__ void one_round_unless_the_row_is_long(const float *in, float *out, int length) {
    __shared__ float row[128];
    for (int at = blockIdx.y * 128; at < length; at += gridDim.y * 128) {
        row[threadIdx.x] = in[at + threadIdx.x]; // expect: shared-race
        __syncthreads();
        out[at + threadIdx.x] = row[127 - threadIdx.x];
    }
}

void launch_slices(float *in, float *out, int length, int slices) {
    one_round_unless_the_row_is_long<<<dim3(1, slices), 128>>>(in, out, length);
}

__device__ int number_in_any_block() {
    return threadIdx.x + threadIdx.y * blockDim.x;
}

__global__ void one_row_although_a_helper_allows_more(const float *in, float *total) {
    __shared__ float sums[256];
    sums[number_in_any_block()] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0)
        *total += sums[1];
}

void launch(float *in, float *out, int *numbers, int *more, int n) {
    skipped_round_skips_its_barrier<<<1, 128>>>(in, out, n);
    everyone_stores_the_leaders_result<<<1, 128>>>(in, out);
    only_one_key_matches<<<1, 128>>>(numbers, n, more);
    store_and_exchange_of_one_value<<<1, 128>>>(in, numbers);
}

__global__ void winner_is_read_only_by_candidates(const float *gradient, float least_gain, int *out) {
    __shared__ int winner;
    float gain = -gradient[threadIdx.x] * gradient[threadIdx.x] + 1e-9f;
    bool is_candidate = gain > least_gain;
    if (threadIdx.x == 0)
        winner = out[0];
    if (is_candidate && threadIdx.x == winner) // expect: shared-race
        out[1] = threadIdx.x;
}

__global__ void bins_in_use_are_cleared_with_no_barrier(const int *keys, int bins, int *out) {
    __shared__ int counts[8192];
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        counts[bin] = 0;
    atomicAdd(&counts[keys[threadIdx.x]], 1); // expect: shared-race
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        atomicAdd(&out[bin], counts[bin]);
}

// With a group larger than a warp, the count of groups would be 0 and the loop would never run.
template <int GROUP> __global__ void groups_per_warp(float *out) {
    __shared__ float partial[1024];
    for (int group = 0; group < 32 / GROUP; group++) {
        partial[threadIdx.x] = out[threadIdx.x] + group; // expect: shared-race
        __syncthreads();
        out[threadIdx.x] = partial[blockDim.x - 1 - threadIdx.x];
    }
}

template <class T, int ITEMS> __global__ void method_template_without_keyword(const T *in, T *out, int rounds) {
    __shared__ typename cub::BlockReduce<T, 128>::TempStorage scratch;
    T items[ITEMS], total = 0;
    for (int round = 0; round < rounds; round++) {
        items[0] = in[round * 128 + threadIdx.x];
        total += cub::BlockReduce<T, 128>(scratch).Sum<ITEMS>(items); // expect: shared-race
    }
    if (threadIdx.x == 0)
        out[0] = total;
}

// Whatever the time is, some data get past the test.
__global__ void data_against_an_unknown(const int *in, float *out) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[threadIdx.x];
    if (in[threadIdx.x] < (int)clock())
        out[threadIdx.x] = tile[63 - threadIdx.x]; // expect: shared-race
}

__global__ void bit_of_a_bitmap(const unsigned *is_valid, float *out, int first) {
    __shared__ float tile[64];
    int row = first + blockIdx.x;
    if (!(is_valid[row / 32] & 1u << row % 32))
        return;
    tile[threadIdx.x] = threadIdx.x;
    out[row * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // expect: shared-race
}

__global__ void table_of_a_given_length(const float *entries, const int *wanted, float *out, int length) {
    __shared__ float table[2048];
    if (threadIdx.x < length)
        table[threadIdx.x] = entries[threadIdx.x];
    out[threadIdx.x] = table[wanted[threadIdx.x]]; // expect: shared-race
}
