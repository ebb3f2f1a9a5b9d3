// A lock for each block keeps no other block out.
__global__ void kernel(int *m, int *v) {
    if (threadIdx.x)
        return;
    int *l = m + blockIdx.x;
    while (atomicCAS(l, 0, 1))
        ;
    __threadfence();
    *v = blockIdx.x; // expect: global-race
    __threadfence();
    atomicExch(l, 0);
}

void run(int *a, int *b) {
    kernel<<<16, 32>>>(a, b);
}
