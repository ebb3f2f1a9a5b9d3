// The host polls mapped memory under its own pointer.
#include <cstdio>

__global__ void kernel(float *r, volatile int *done) {
    r[0] = 42.f;
    __threadfence_system();
    *done = 1;
}

int main() {
    float *r, *dr;
    int *f, *df;
    cudaHostAlloc(&r, 4, cudaHostAllocMapped);
    cudaHostAlloc(&f, 4, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&dr, r, 0);
    cudaHostGetDevicePointer(&df, f, 0);
    *f = 0;
    kernel<<<1, 1>>>(dr, df);
    while (*(volatile int *)f == 0) {
    }
    printf("%f", r[0]);
}
