// After a butterfly, all lanes store the same sum, also where it passes through an array.
__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__global__ void stored_at_once(const float *in, float *out, int columns) {
    __shared__ float partial[3][4];
    float sums[3];
    for (int j = 0; j < 3; j++)
        sums[j] = in[j * columns + threadIdx.x];
    for (int j = 0; j < 3; j++) {
        sums[j] = warp_sum(sums[j]);
        partial[j][threadIdx.x / 32] = sums[j];
    }
    __syncthreads();
    out[threadIdx.x] = partial[threadIdx.x % 3][threadIdx.x % 4];
}

__global__ void stored_later(const float *in, float *out, int columns) {
    __shared__ float partial[3][4];
    float sums[3];
    for (int j = 0; j < 3; j++)
        sums[j] = in[j * columns + threadIdx.x];
    for (int j = 0; j < 3; j++)
        sums[j] = warp_sum(sums[j]);
    for (int j = 0; j < 3; j++)
        partial[j][threadIdx.x / 32] = sums[j]; // expect-note: implicit-warp-sync
    __syncthreads();
    out[threadIdx.x] = partial[threadIdx.x % 3][threadIdx.x % 4];
}

__global__ void never_reduced(const float *in, float *out, int columns) {
    __shared__ float partial[3][4];
    float sums[3];
    for (int j = 0; j < 3; j++)
        sums[j] = in[j * columns + threadIdx.x];
    for (int j = 0; j < 3; j++)
        partial[j][threadIdx.x / 32] = sums[j]; // expect: implicit-warp-sync
    __syncthreads();
    out[threadIdx.x] = partial[threadIdx.x % 3][threadIdx.x % 4];
}

void launch(const float *in, float *out, int columns) {
    stored_at_once<<<1, 128>>>(in, out, columns);
    stored_later<<<1, 128>>>(in, out, columns);
    never_reduced<<<1, 128>>>(in, out, columns);
}
