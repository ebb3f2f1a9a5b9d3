// A word that holds data while it is free is a lock too.
__global__ void kernel(int *slot, int *list) {
    int n;
    while ((n = atomicExch(slot, -1)) == -1) { // expect: warp-spin-lock
    }
    __threadfence();
    list[n] = blockIdx.x;
    __threadfence();
    atomicExch(slot, n + 1);
}

void run(int *m, int *c) {
    kernel<<<4, 64>>>(m, c);
}
