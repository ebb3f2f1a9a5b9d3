// Each thread tests its own residual.
__global__ void kernel(float *x) {
    __shared__ float s[64];
    int t = threadIdx.x;
    s[t] = x[t];
    __syncthreads();
    float d;
    do {
        float v = s[(t + 1) % 64];
        __syncthreads();
        d = fabsf(v - s[t]);
        s[t] = v * .5f;
    } while (__syncthreads_or(d > 1e-3f));
    x[t] = s[t];
}

void run(float *a) {
    kernel<<<1, 64>>>(a);
}
