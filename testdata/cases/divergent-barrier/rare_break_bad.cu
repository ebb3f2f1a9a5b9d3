// Only a rare datum ends the loop early.
__global__ void kernel(const int *x, int *o, int n) {
    for (int i = 0; i < n; i++) {
        if (x[i * 64 + threadIdx.x] == 31337)
            break;
        __syncthreads(); // expect: divergent-barrier
    }
    o[threadIdx.x] = 1;
}

void run(int *a, int *b, int n) {
    kernel<<<1, 64>>>(a, b, n);
}
