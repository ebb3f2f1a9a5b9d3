// Residuals that the whole block agrees on.
#include <cub/cub.cuh>

__global__ void kernel(float *x) {
    __shared__ float s[64];
    int t = threadIdx.x;
    float e;
    do {
        s[t] = x[t] *= .5f;
        __syncthreads();
        e = 0;
        for (int i = 0; i < 64; i++)
            e += s[i];
        __syncthreads();
    } while (e > 1e-3f);
}

__global__ void j(float *x) {
    using R = cub::BlockReduce<float, 64>;
    __shared__ R::TempStorage st;
    __shared__ float b;
    for (;;) {
        float e = R(st).Sum(x[threadIdx.x] *= .5f);
        if (!threadIdx.x)
            b = e;
        __syncthreads();
        if (b < 1e-3f)
            break;
        __syncthreads();
    }
}

__global__ void w(float *x) {
    float v = x[threadIdx.x];
    for (;;) {
        float e = v *= .5f;
        for (int d = 16; d; d /= 2)
            e += __shfl_xor_sync(~0u, e, d);
        if (e < 1e-3f)
            break;
        __syncwarp();
    }
    x[threadIdx.x] = v;
}

void run(float *a) {
    kernel<<<1, 64>>>(a);
    j<<<1, 64>>>(a);
    w<<<1, 64>>>(a);
}
