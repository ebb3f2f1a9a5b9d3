// The host ends the wait with a copy in another stream.
__global__ void kernel(volatile int *stop) {
    while (!*stop)
        ;
}

int main() {
    int *r, one = 1;
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaMalloc(&r, 4);
    cudaMemset(r, 0, 4);
    kernel<<<1, 1, 0, a>>>(r);
    cudaMemcpyAsync(r, &one, 4, cudaMemcpyHostToDevice, b);
    cudaDeviceSynchronize();
}
