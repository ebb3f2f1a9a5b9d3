// Lanes wait for their turn by their own index.
__global__ void kernel(volatile int *turn, int *c) {
    while (*turn != threadIdx.x) // expect: warp-spin-lock
        ;
    __threadfence();
    c[0] += threadIdx.x;
    __threadfence();
    *turn = threadIdx.x + 1;
}

void run(int *s, int *q) {
    kernel<<<1, 64>>>(s, q);
}
