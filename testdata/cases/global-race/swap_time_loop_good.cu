// The buffers change places in each round.
#include <utility>

__global__ void kernel(float *a, float *b, int n, int T) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    for (int t = 0; t < T; t++) {
        if (i < n - 1)
            b[i] = a[i - 1] + a[i + 1];
        __syncthreads();
        float *s = a;
        a = b;
        b = s;
    }
}

void run(float *a, float *b) {
    kernel<<<1, 1024>>>(a, b, 1024, 10);
}
