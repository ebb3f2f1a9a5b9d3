// An unknown constant by which the blocks are numbered is the size of the grid.
__global__ void counts_in_its_only_block(int *count, int *out) {
    out[threadIdx.x * BLOCKS + blockIdx.x] = 0;
    if (BLOCKS == 1)
        out[threadIdx.x * BLOCKS + blockIdx.x] = 1;
    if (BLOCKS > 1 && blockIdx.x > 0)
        return;
    if (threadIdx.x == 0)
        *count = blockIdx.x;
}

__global__ void counts_in_every_block(int *count, int *out) {
    out[threadIdx.x * BLOCKS + blockIdx.x] = 0;
    if (threadIdx.x == 0)
        *count = blockIdx.x; // expect-warning: global-race
}
