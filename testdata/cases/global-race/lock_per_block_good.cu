// A lock for each block keeps no other block out.
__global__ void kernel(int *m, int *v) {
    if (threadIdx.x)
        return;
    int *l = m;
    while (atomicCAS(l, 0, 1))
        ;
    __threadfence();
    *v = blockIdx.x;
    __threadfence();
    atomicExch(l, 0);
}

void run(int *a, int *b) {
    kernel<<<16, 32>>>(a, b);
}
