// One block fills a table while the others wait.
__device__ int state;
__device__ float table[16];

__global__ void kernel(float *o) {
    if (threadIdx.x)
        return;
    if (atomicCAS(&state, 0, 1) == 0) {
        for (int i = 0; i < 16; i++)
            table[i] = i;
        __threadfence();
        atomicExch(&state, 2);
    } else
        while (atomicAdd(&state, 0) != 2)
            ;
    __threadfence();
    o[blockIdx.x] = table[3];
}

void run(float *o) {
    kernel<<<20, 32>>>(o);
}
