// With no launch in sight, a row may well be a whole warp.
__global__ void first_row(float *values) {
    float value = values[threadIdx.y * blockDim.x + threadIdx.x];
    if (threadIdx.y == 0)
        value += __shfl_xor_sync(~0u, value, 1); // allow-note: warp-mask
    values[threadIdx.y * blockDim.x + threadIdx.x] = value;
}

__global__ void first_half_warp(float *values) {
    float value = values[threadIdx.y * blockDim.x + threadIdx.x];
    if (threadIdx.y == 0)
        value += __shfl_xor_sync(~0u, value, 1); // expect: warp-mask
    values[threadIdx.y * blockDim.x + threadIdx.x] = value;
}

void run(float *values) { first_half_warp<<<1, dim3(16, 16)>>>(values); }
