// The ticket is compared with a parameter.
__global__ void kernel(float *p, int *cnt, float *o, int nb) {
    __shared__ int t;
    if (threadIdx.x == 0) {
        p[blockIdx.x] = blockIdx.x;
        t = atomicAdd(cnt, 1); // expect: missing-release-fence
    }
    __syncthreads();
    if (t == nb - 1 && threadIdx.x == 0) {
        __threadfence();
        float s = 0;
        for (int b = 0; b < nb; b++)
            s += p[b];
        *o = s;
    }
}

void run(float *a, int *b, float *c) {
    kernel<<<40, 128>>>(a, b, c, 40);
}
