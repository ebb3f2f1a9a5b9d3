// Accesses that meet, and do no harm or cannot meet in a real launch; and their look-alikes that do.
__global__ void only_the_writer_uses_what_all_read(int *parents, int leaf, int *out) {
    int parent = parents[leaf];
    if (threadIdx.x == 0) {
        out[0] = parent;
        parents[leaf] = -1; // expect-note: global-race
    } else
        out[threadIdx.x] = leaf;
}

__global__ void another_thread_uses_it(int *parents, int leaf, int *out) {
    int parent = parents[leaf];
    if (threadIdx.x == 0)
        parents[leaf] = -1; // expect: global-race
    if (threadIdx.x == 77)
        out[0] = parent;
}

__global__ void one_updates_and_all_read(int *count, int *out) {
    int old = *count;
    out[threadIdx.x] = old;
    if (threadIdx.x == 0)
        *count = old + 1; // expect: global-race
}

__global__ void all_set_the_same_bit(const float *in, unsigned *problems) {
    if (in[blockIdx.x * blockDim.x + threadIdx.x] < 0)
        *problems |= 4;
}

__global__ void each_sets_its_own_bit(unsigned *seen) {
    *seen |= 1u << threadIdx.x % 32; // expect: non-atomic-update
}

// The wrapper says nothing of the shape, so the axes that the kernel never reads have size 1.
__global__ void one_thread_per_channel(int *totals, const int *steps) {
    totals[blockIdx.y] += steps[blockIdx.y];
}

void advance(const dim3 &grid, const dim3 &block, int *totals, const int *steps) {
    one_thread_per_channel<<<grid, block>>>(totals, steps);
}

// The block is the ratio of two unknowns, and the kernel works it out again.
__global__ void one_row_per_head(float *out, int hidden, int heads) {
    int width = hidden / heads;
    out[blockIdx.x * hidden + threadIdx.y * width + threadIdx.x] = threadIdx.y;
}

void split_heads(float *out, int batch, int hidden, int heads) {
    one_row_per_head<<<batch, dim3(hidden / heads, heads)>>>(out, hidden, heads);
}

template <int WIDTH> __global__ void sixteen_rows(float *out) {
    for (int row = threadIdx.y; row < WIDTH; row += WIDTH / 16)
        out[(blockIdx.x * WIDTH + row) * 32 + threadIdx.x] = threadIdx.y;
}

template <int WIDTH> void fill(float *out, int blocks) {
    sixteen_rows<WIDTH><<<blocks, dim3(32, WIDTH / 16)>>>(out);
}
