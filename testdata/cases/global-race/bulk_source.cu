// A bulk copy reads global memory like any load.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/ptx>

#include "../hopper.cuh"

__global__ void fetches_what_another_block_writes(int *data, int *out) {
    __shared__ int tile[4];
    __shared__ uint64_t full;
    data[4 * blockIdx.x] = blockIdx.x;
    set_up(&full, 1);
    arrive_expecting(&full, 16);
    fetch(tile, data + 4 * (blockIdx.x ^ 1), 16, &full); // expect-warning: global-race
    await(&full, 0);
    out[blockIdx.x] = tile[0];
}

__global__ void fetches_what_nobody_writes(int *data, int *out) {
    __shared__ int tile[4];
    __shared__ uint64_t full;
    data[8 * blockIdx.x] = blockIdx.x;
    set_up(&full, 1);
    arrive_expecting(&full, 16);
    fetch(tile, data + 8 * (blockIdx.x ^ 1) + 4, 16, &full);
    await(&full, 0);
    out[blockIdx.x] = tile[0];
}

void run(int *data, int *out) {
    fetches_what_another_block_writes<<<8, 1>>>(data, out);
    fetches_what_nobody_writes<<<8, 1>>>(data, out);
}
