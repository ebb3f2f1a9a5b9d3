// A missing wait does not hide the missing barrier before the next tile's copy.
#include <cuda_pipeline.h>

__global__ void tiles(const int *in, int *out, int count) {
    __shared__ int tile[128];
    for (int i = 0; i < count; i++) {
        __pipeline_memcpy_async(tile + threadIdx.x, in + i * 128 + threadIdx.x, 4); // expect: shared-race
        __pipeline_commit();
        __syncthreads();
        for (int k = 0; k < 2; k++)
            out[threadIdx.x] += tile[(threadIdx.x + 32 + k) % 128]; // expect: async-copy-wait
    }
}

void run(const int *in, int *out, int count) { tiles<<<1, 128>>>(in, out, count); }
