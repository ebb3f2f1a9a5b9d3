// No launch is in sight, and the indices show that a block is no wider than a tile.
enum { TILE = 16 };

__global__ void add_matrices(float *sum, const float *addend, int size) {
    int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    if (row < size && column < size)
        sum[row * size + column] += addend[row * size + column];
}

// A block may be narrower than its share of the work.
__global__ void add_four_each(float *sum, const float *addend) {
    int first = blockIdx.x * 1024 + threadIdx.x;
    for (int i = 0; i < 4; i++)
        sum[first + i * 256] += addend[first + i * 256];
}

__global__ void add_rows(float *sums, const float *addend, int size) {
    int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    if (row < size && column < size)
        sums[row] += addend[row * size + column]; // expect: non-atomic-update
}
