// The table is read under one switch, and its memory reused under another. Only small indices show that they meet.
__global__ void reuses_table(const float *weights, const int *kinds, float *out, int count, bool is_flat, bool sums) {
    extern __shared__ float memory[];
    if (!is_flat) {
        if (threadIdx.x < 16)
            memory[threadIdx.x] = weights[threadIdx.x];
        __syncthreads();
    }
    int item = blockIdx.x * blockDim.x + threadIdx.x;
    float weight = 1;
    if (item < count && !is_flat)
        weight = memory[kinds[item]];
    if (sums) {
        memory[threadIdx.x] = weight; // expect: shared-race
        __syncthreads();
        out[item] = memory[blockDim.x - 1 - threadIdx.x];
    }
}
