// The grid has several blocks only where the count is far larger than the stride.
__global__ void any_negative(const float *data, int *found, int count, int stride) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
    if (i == 0)
        *found = 0;
    __syncthreads();
    if (i < count && data[i] < 0)
        *found = 1; // expect: global-race
}

// With sizes that are all alike, the band is 0. That the step is 0 does no harm.
__global__ void last_of_each_band(int *found, int *samples, int band, int step) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (step > 0 && row % step == 0)
        samples[row] = 1;
    found[blockIdx.x / band + threadIdx.x / 2] = row; // expect: global-race
}

void launch(const float *data, int *found, int *samples, int count, int stride) {
    last_of_each_band<<<4, 256>>>(found, samples, count / (stride * 64), 0);
    any_negative<<<(count / stride + 255) / 256, 256>>>(data, found, count, stride);
}
