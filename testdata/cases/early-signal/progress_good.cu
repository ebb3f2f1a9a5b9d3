// The host watches a progress counter, and never reads the data.
#include <cstdio>

__global__ void kernel(float *c, volatile int *prog) {
    c[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    if (threadIdx.x == 0) {
        atomicAdd((int *)prog, 1);
        __threadfence_system();
    }
}

int main() {
    float *c;
    volatile int *p;
    int *dp;
    cudaMalloc(&c, 1 << 20);
    cudaHostAlloc((void **)&p, 4, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&dp, (int *)p, 0);
    *p = 0;
    kernel<<<1024, 256>>>(c, dp);
    while (*p < 1000)
        printf("%d\n", *p);
    cudaDeviceSynchronize();
}
