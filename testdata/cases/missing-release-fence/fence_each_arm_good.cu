// Each arm of a branch has a fence.
__global__ void kernel(int *l, float *c, const float *x) {
    if (threadIdx.x)
        return;
    while (atomicCAS(l, 0, 1))
        ;
    __threadfence();
    c[2] += 1;
    if (x[blockIdx.x] > c[0]) {
        c[0] = x[blockIdx.x];
        __threadfence();
    } else {
        c[1] += 1;
        __threadfence();
    }
    atomicExch(l, 0);
}

void run(int *a, float *b, float *c) {
    kernel<<<20, 32>>>(a, b, c);
}
