// Only a rare datum leads to the update.
__global__ void kernel(const char *s, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && s[i] == 'x')
        (*c)++; // expect: non-atomic-update
}

void run(char *a, int *b, int n) {
    kernel<<<(n + 63) / 64, 64>>>(a, b, n);
}
