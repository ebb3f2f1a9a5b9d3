// The lost update also spoils the slot that it numbers.
__global__ void kernel(const int *x, int *out, int *n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (x[i] > 0)
        out[(*n)++] = x[i]; // expect: non-atomic-update
}

void run(int *x, int *o, int *n) {
    kernel<<<8, 128>>>(x, o, n);
}
