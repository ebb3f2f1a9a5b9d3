// The fence comes after a branch in which some threads return, and is still passed by all that wrote.
__global__ void last_row_adds_up(const float *in, float *partial, float *out, unsigned *tickets, int width) {
    __shared__ bool is_last;
    if (threadIdx.x < width) {
        if (gridDim.y == 1) {
            out[threadIdx.x] = in[threadIdx.x];
            return;
        }
        partial[blockIdx.y * width + threadIdx.x] = in[blockIdx.y * width + threadIdx.x];
    }
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicAdd(tickets, 1) == gridDim.y - 1;
    __syncthreads();
    if (is_last && threadIdx.x < width) {
        __threadfence();
        out[threadIdx.x] = partial[threadIdx.x] + partial[width + threadIdx.x];
    }
}
