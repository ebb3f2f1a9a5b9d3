// The count of tiles is 0 unless several sizes suit each other, its divisions are too much for the solver, and a role
// that is forced into its loop alone waits for ever.
struct Sizes {
    long rows, skipped_rows, columns, skipped_columns, group;
};

__device__ int count_tiles(Sizes sizes) {
    long rows = max(0L, sizes.rows - sizes.skipped_rows), columns = max(0L, sizes.columns - sizes.skipped_columns);
    return min(3L, rows / (sizes.group + 1) * (columns / (sizes.group + 2)) / (sizes.group + 3));
}

__device__ void wait_at(int barrier) { asm volatile("bar.sync %0, 64;" ::"r"(barrier)); }
__device__ void arrive_at(int barrier) { asm volatile("bar.arrive %0, 64;" ::"r"(barrier)); }

template <bool HandsBackEarly> __device__ void relay(Sizes sizes, const int *in, int *out) {
    __shared__ int tile[32];
    int lane = threadIdx.x % 32, count = count_tiles(sizes);
    if (threadIdx.x < 32) {
        for (int i = 0; i < count; i++) {
            tile[lane] = in[i * 32 + lane]; // expect: shared-race
            arrive_at(1);
            wait_at(2);
        }
    } else {
        for (int i = 0; i < count; i++) {
            wait_at(1);
            if (HandsBackEarly)
                arrive_at(2);
            out[blockIdx.x * 32 + lane] += tile[lane];
            if (!HandsBackEarly)
                arrive_at(2);
        }
    }
}

__global__ void in_time(Sizes sizes, const int *in, int *out) {
    relay<false>(sizes, in, out);
}

__global__ void too_early(Sizes sizes, const int *in, int *out) {
    relay<true>(sizes, in, out);
}

void launch(Sizes sizes, const int *in, int *out) {
    in_time<<<4, 64>>>(sizes, in, out);
    too_early<<<4, 64>>>(sizes, in, out);
}
