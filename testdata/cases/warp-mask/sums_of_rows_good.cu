// The array has a slot for each row. That its last steps are indexed by the column does not make the rows that short.
__global__ void sum_of_last_rows(const float *in, float *out, int rows) {
    __shared__ float sums[4];
    for (int row = threadIdx.y; row < rows; row += 4) {
        float sum = in[row * 16 + threadIdx.x];
        for (int distance = 8; distance > 0; distance /= 2)
            sum += __shfl_down_sync(0xffffffff, sum, distance);
        if (threadIdx.x == 0)
            sums[threadIdx.y] = sum;
    }
    __syncthreads();
    for (int half = 2; half > 0; half /= 2) {
        if (threadIdx.y == 0 && threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0 && threadIdx.y == 0)
        out[blockIdx.x] = sums[0];
}
