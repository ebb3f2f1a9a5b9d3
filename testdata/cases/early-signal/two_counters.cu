// The first counter hands over one thread's word. The second, after a barrier, hands over what all threads wrote.
__global__ void each_counter_has_its_own_data(int *counters, int *leaders, int *cells, int *out) {
    atomicAdd(&cells[threadIdx.x], 1);
    if (threadIdx.x == 0) {
        leaders[blockIdx.x] = 1;
        __threadfence();
        atomicAdd(&counters[blockIdx.y], 1);
    }
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(&counters[gridDim.y], 1);
        while (atomicAdd(&counters[gridDim.y], 0) < gridDim.x * gridDim.y) {}
        __threadfence();
    }
    __syncthreads();
    out[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = cells[threadIdx.x];
}
