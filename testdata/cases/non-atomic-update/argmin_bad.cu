// The lost update also decides another store.
__global__ void kernel(const float *x, float *best, int *at) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (x[i] < *best) {
        *best = x[i]; // expect: non-atomic-update
        *at = i;
    }
}

void run(float *a, float *b, int *c) {
    kernel<<<8, 128>>>(a, b, c);
}
