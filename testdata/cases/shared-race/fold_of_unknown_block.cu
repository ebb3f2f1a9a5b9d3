// No launch is in sight. A small block would skip these loops, or run them once, which says nothing for them.
extern __shared__ float sums[];

__global__ void fold_down_to_a_warp(const float *in, float *out) {
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 32; half /= 2)
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // expect: shared-race
    __syncthreads();
    if (threadIdx.x < 32)
        out[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + 32];
}

__global__ void fold_rows(const float *in, float *out) {
    int own = threadIdx.y * blockDim.x + threadIdx.x;
    sums[own] = in[own];
    __syncthreads();
    for (int half = blockDim.y / 2; half > 0; half /= 2)
        if (threadIdx.y < half)
            sums[own] += sums[own + half * blockDim.x]; // expect: shared-race
    if (threadIdx.y == 0)
        out[threadIdx.x] = sums[own];
}
