// A made-up template argument is in no table, and the size of 0 that it gets must not take a barrier away.
constexpr __device__ int passes_for(int width) { return width == 40 ? 2 : width == 72 ? 3 : 0; }

template <int WIDTH> __global__ void waits_in_each_pass(const int *in, int *out, int rounds) {
    __shared__ int staged[256];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        staged[threadIdx.x] = in[round * 256 + threadIdx.x]; // allow-note: shared-race
        __syncthreads();
        sum += staged[threadIdx.x ^ 32];
        for (int pass = 0; pass < passes_for(WIDTH); pass++)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}

template <int WIDTH> __global__ void never_waits(const int *in, int *out, int rounds) {
    __shared__ int staged[256];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        staged[threadIdx.x] = in[round * 256 + threadIdx.x]; // expect: shared-race
        __syncthreads();
        sum += staged[threadIdx.x ^ 32];
        for (int pass = 0; pass < passes_for(WIDTH); pass++)
            sum += in[pass];
    }
    out[threadIdx.x] = sum;
}
