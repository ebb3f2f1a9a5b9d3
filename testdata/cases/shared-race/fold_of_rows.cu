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
