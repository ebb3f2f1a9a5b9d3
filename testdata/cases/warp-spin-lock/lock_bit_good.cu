// A lock bit that is set once it is seen to be clear.
__global__ void kernel(int *l, int *c) {
    int old;
    if (threadIdx.x)
        return;
    do {
        old = *(volatile int *)l;
    } while ((old & 1) || atomicCAS(l, old, old | 1) != old);
    __threadfence();
    *c += 1;
    __threadfence();
    atomicAdd(l, 1);
}

void run(int *m, int *c) {
    kernel<<<4, 64>>>(m, c);
}
