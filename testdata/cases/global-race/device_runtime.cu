// What device code asks of the runtime holds no barrier, and the result that it hands back is a store like any other.
__global__ void one_buffer_each(float **buffers) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMalloc((void **)&buffers[threadIdx.x], 64);
    cudaStreamDestroy(stream);
}

__global__ void used_before_it_exists(float **buffers, float **copies) {
    if (threadIdx.x == 0)
        cudaMalloc((void **)buffers, 64);
    copies[threadIdx.x] = buffers[0]; // expect: global-race
}

void launch(float **buffers, float **copies) {
    one_buffer_each<<<1, 64>>>(buffers);
    used_before_it_exists<<<1, 64>>>(buffers, copies);
}
