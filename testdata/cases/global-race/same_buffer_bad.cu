// One buffer is passed for two parameters.
__global__ void kernel(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1)
        out[i] = in[i - 1] + in[i + 1]; // expect: global-race
}

int main() {
    float *a, *b;
    cudaMalloc(&a, 4096);
    cudaMalloc(&b, 4096);
    kernel<<<4, 256>>>(a, a, 1024);
}
