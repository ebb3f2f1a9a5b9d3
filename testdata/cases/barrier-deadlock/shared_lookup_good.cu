// Both roles ask one table about one tile, so they cannot get different answers.
__device__ bool is_special(const int *lengths, int tile) { return (lengths[tile + 1] - lengths[tile]) / 128 > 5000; }

__global__ void meets_on_special_tiles(const int *lengths, int *out) {
    __shared__ int tile, extra;
    if (threadIdx.x < 32) {
        if (threadIdx.x == 0)
            tile = blockIdx.x;
        asm volatile("bar.arrive 1, 64;");
        if (is_special(lengths, blockIdx.x)) {
            extra = 1;
            asm volatile("bar.sync 2, 64;");
        }
    } else {
        asm volatile("bar.sync 1, 64;");
        if (is_special(lengths, tile)) {
            asm volatile("bar.sync 2, 64;");
            out[blockIdx.x * 64 + threadIdx.x] = extra;
        }
    }
}

void launch(const int *lengths, int *out) {
    meets_on_special_tiles<<<4, 64>>>(lengths, out);
}
