// In each histogram, the bins that the atomics can reach are those that are cleared.
__global__ void in_part_of_the_array(const int *keys, int *counts, int used) {
    __shared__ int bins[512];
    if (threadIdx.x < used)
        bins[threadIdx.x] = 0;
    atomicAdd(&bins[keys[threadIdx.x]], 1); // expect: shared-race
    __syncthreads();
    counts[threadIdx.x] = threadIdx.x < used ? bins[threadIdx.x] : 0;
}

__global__ void in_a_padded_row(const int *keys, int *counts) {
    __shared__ int bins[2][257];
    bins[1][threadIdx.x] = 0;
    atomicAdd(&bins[1][keys[threadIdx.x]], 1); // expect: shared-race
    __syncthreads();
    counts[threadIdx.x] = bins[1][threadIdx.x];
}

__global__ void of_real_numbers(const float *values, int *counts, float low, float high) {
    __shared__ int bins[256];
    bins[threadIdx.x] = 0;
    float value = values[threadIdx.x];
    if (value < high && value >= low)
        atomicAdd(&bins[(int)((value - low) * 256 / (high - low))], 1); // expect: shared-race
    __syncthreads();
    counts[threadIdx.x] = bins[threadIdx.x];
}

// This index is the thread's own, whatever the data adds to it.
__global__ void jittered(const float *jitters, int *counts) {
    __shared__ int cells[256];
    cells[threadIdx.x] = counts[threadIdx.x];
    counts[threadIdx.x] = cells[(int)(threadIdx.x + 0.5f * fminf(fabsf(jitters[threadIdx.x]), 1.0f))];
}

void launch(const int *keys, const float *values, int *counts, int used, float low, float high) {
    in_part_of_the_array<<<1, 256>>>(keys, counts, used);
    jittered<<<1, 256>>>(values, counts);
    in_a_padded_row<<<1, 256>>>(keys, counts);
    of_real_numbers<<<1, 256>>>(values, counts, low, high);
}
