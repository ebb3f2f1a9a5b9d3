// A message that names the thread's place says nothing of the block's shape.
#include <stdio.h>

__global__ void only_prints_its_row(const int *in, int *out) {
    __shared__ int tile[256];
    if (in[threadIdx.x] < 0)
        printf("negative at (%d, %d, %d)\n", threadIdx.x, threadIdx.y, threadIdx.z);
    tile[threadIdx.x] = in[threadIdx.x];
    tile[threadIdx.x] += 1;
    out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void reads_by_its_row(const int *in, int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x]; // expect-warning: shared-race
    __syncthreads();
    out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x];
}
