// The first loop runs only in a block whose rows are longer than the ones that are assumed at first.
__global__ void fold(const float *in, float *out) {
    __shared__ float parts[256];
    int rank = threadIdx.y * blockDim.x + threadIdx.x;
    parts[rank] = in[rank];
    __syncthreads();
    int half = blockDim.x / 2;
    for (; half > 32; half /= 2) {
        if (threadIdx.x < half)
            parts[rank] += parts[rank + half]; // expect: shared-race
    }
    for (; half > 0; half /= 2) {
        if (threadIdx.x < half)
            parts[rank] = parts[rank] + parts[rank + half];
        __syncwarp();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x * blockDim.y + threadIdx.y] = parts[rank];
}

// Only the first loop's test says that another size gives it a round.
__global__ void scaled_down(float *data, int count) {
    __shared__ float parts[64];
    int scale = 1;
    for (; count > 1 << 20; count /= 2)
        scale *= 2;
    parts[threadIdx.x] = data[threadIdx.x];
    if (scale > 1)
        data[threadIdx.x] = parts[63 - threadIdx.x]; // expect: shared-race
}
