// All but the last ticket return.
__global__ void kernel(float *p, int *cnt, float *o, int nb) {
    if (threadIdx.x)
        return;
    p[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicAdd(cnt, 1) < nb - 1)
        return;
    __threadfence();
    float s = 0;
    for (int b = 0; b < nb; b++)
        s += p[b];
    *o = s;
}

void run(float *a, int *b, float *c, int n) {
    kernel<<<n, 128>>>(a, b, c, n);
}
