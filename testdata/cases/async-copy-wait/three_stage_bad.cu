// The last rounds of a pipeline commit no group.
#include <cuda_pipeline.h>
template <int S> __global__ void kernel(const float *x, float *o, int n) {
    __shared__ float s[S][64];
    int t = threadIdx.x;
    float a = 0;
    for (int i = 0; i < S - 1; i++) {
        __pipeline_memcpy_async(&s[i][t], x + i * 64 + t, 4);
        __pipeline_commit();
    }
    for (int i = 0; i < n; i++) {
        __pipeline_wait_prior(S - 2);
        __syncthreads();
        if (i + S - 1 < n) {
            __pipeline_memcpy_async(&s[(i + S - 1) % S][t], x + (i + S - 1) * 64 + t, 4);
            __pipeline_commit();
        }
        a += s[i % S][63 - t]; // expect: async-copy-wait
    }
    o[t] = a;
}

void run(float *x, float *o, int n) {
    kernel<3><<<1, 64>>>(x, o, n);
}
