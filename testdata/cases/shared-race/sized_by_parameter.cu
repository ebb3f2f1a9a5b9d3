// The count must be made small enough for the array, and is still an ordinary one.
__global__ void fold(const float *in, float *out, int count) {
    __shared__ float sums[256];
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (int half = count / 2; half > 0; half /= 2)
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // expect: shared-race
    if (threadIdx.x == 0)
        *out = sums[0];
}

__global__ void fold_with_barriers(const float *in, float *out, int count) {
    __shared__ float sums[256];
    sums[threadIdx.x] = in[threadIdx.x];
    for (int half = count / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        *out = sums[0];
}

__global__ void transpose(const float *in, float *out, int rows, int columns) {
    extern __shared__ float tile[];
    for (int i = threadIdx.x; i < rows * columns; i += blockDim.x)
        tile[i] = in[i];
    for (int i = threadIdx.x; i < rows * columns; i += blockDim.x)
        out[i] = tile[i % rows * columns + i / rows]; // expect-note: shared-race
}

void launch(const float *in, float *out, int count, int columns) {
    fold<<<1, 256>>>(in, out, count);
    fold_with_barriers<<<1, 256>>>(in, out, count);
    transpose<<<1, 256, count * columns * sizeof(float)>>>(in, out, count, columns);
}
