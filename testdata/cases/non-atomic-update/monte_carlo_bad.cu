// A random draw decides the update.
#include <curand_kernel.h>

__global__ void kernel(int *hits) {
    curandState s;
    curand_init(1, blockIdx.x * blockDim.x + threadIdx.x, 0, &s);
    float x = curand_uniform(&s), y = curand_uniform(&s);
    if (x * x + y * y < 1)
        (*hits)++; // expect: non-atomic-update
}

void run(int *a) {
    kernel<<<8, 64>>>(a);
}
