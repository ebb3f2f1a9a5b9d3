// The host fills a buffer while the kernel waits for its flag.
__global__ void kernel(volatile int *go, const float *in, float *o) {
    while (*go == 0)
        ;
    o[threadIdx.x] = in[threadIdx.x]; // expect: missing-acquire-fence
}

int main() {
    int *g;
    float *in, *o;
    cudaMallocHost(&g, 4);
    cudaMallocHost(&in, 128);
    cudaMalloc(&o, 128);
    *g = 0;
    kernel<<<1, 32>>>(g, in, o);
    for (int i = 0; i < 32; i++)
        in[i] = i;
    __sync_synchronize();
    *(volatile int *)g = 1;
    cudaDeviceSynchronize();
}
