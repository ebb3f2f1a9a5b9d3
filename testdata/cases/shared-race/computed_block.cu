// The host fits the block to the shared memory, which leaves one thread when all unknown sizes are alike.
static int threads_for(int room) {
    if (room == 0)
        return 1;
    int threads = 1024;
    while (threads > room)
        threads /= 2;
    return threads;
}

__global__ void neighbours(const float *in, float *out, int width) {
    extern __shared__ float rows[];
    rows[threadIdx.x * width] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = rows[(blockDim.x - 1 - threadIdx.x) * width];
}

__global__ void neighbours_too_soon(const float *in, float *out, int width) {
    extern __shared__ float rows[];
    rows[threadIdx.x * width] = in[threadIdx.x];
    out[threadIdx.x] = rows[(blockDim.x - 1 - threadIdx.x) * width]; // expect: shared-race
}

void launch(const float *in, float *out, int width, int shared_bytes) {
    int row_bytes = 3 * width * sizeof(float), threads = threads_for(shared_bytes / row_bytes);
    neighbours<<<1, threads, threads * row_bytes>>>(in, out, width);
    neighbours_too_soon<<<1, threads, threads * row_bytes>>>(in, out, width);
}
