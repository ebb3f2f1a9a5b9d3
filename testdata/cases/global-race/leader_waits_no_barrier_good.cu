// Only the leader waits for the flag.
__global__ void kernel(float *d, int *f, float *o) {
    if (blockIdx.x == 0) {
        d[threadIdx.x] = 1;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0)
            atomicExch(f, 1);
        return;
    }
    if (threadIdx.x == 0) {
        while (!atomicAdd(f, 0))
            ;
        __threadfence();
    }
    __syncthreads();
    o[threadIdx.x] = d[threadIdx.x];
}

void run(float *a, int *b, float *c) {
    kernel<<<2, 128>>>(a, b, c);
}
