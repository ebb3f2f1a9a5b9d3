// A test before an atomic.
__global__ void kernel(int *best, const int *x) {
    int v = x[blockIdx.x * blockDim.x + threadIdx.x];
    if (v > *best)
        atomicExch(best, v); // expect: non-atomic-update
}

void run(int *b, int *x) {
    kernel<<<8, 128>>>(b, x);
}
