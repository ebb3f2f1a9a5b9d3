// Another GPU reads the flag. The fence that every thread calls shows what it is for.
__global__ void no_barrier(const float *in, float *peer, volatile int *ready, int token) {
    peer[blockIdx.x * blockDim.x + threadIdx.x] = in[threadIdx.x];
    __threadfence_system();
    if (threadIdx.x == 0)
        ready[blockIdx.x] = token; // expect: early-signal
}

__global__ void with_barrier(const float *in, float *peer, volatile int *ready, int token) {
    peer[blockIdx.x * blockDim.x + threadIdx.x] = in[threadIdx.x];
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0)
        ready[blockIdx.x] = token;
}

// With no fence, nothing says that the word publishes anything.
__global__ void progress_only(const float *in, float *out, volatile int *started) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = in[threadIdx.x];
    if (threadIdx.x == 0)
        started[blockIdx.x] = 1;
}
