__global__ void sum_mirrored(const int *in, int *out, int rounds) {
    __shared__ int tile[256];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        tile[threadIdx.x] = in[round * 256 + threadIdx.x];
        __syncthreads();
        sum += tile[255 - threadIdx.x];
    }
    out[threadIdx.x] = sum;
}

void run(const int *in, int *out, int rounds) { sum_mirrored<<<1, 256>>>(in, out, rounds); }
