// A semaphore that is taken by counting.
__device__ void P(int *s) {
    while (atomicAdd(s, 1) != 0) // expect: warp-spin-lock
        atomicSub(s, 1);
    __threadfence();
}

__device__ void V(int *s) {
    __threadfence();
    atomicSub(s, 1);
}

__global__ void kernel(int *s, int *c) {
    P(s);
    *c += 1;
    V(s);
}

void run(int *m, int *c) {
    kernel<<<4, 64>>>(m, c);
}
