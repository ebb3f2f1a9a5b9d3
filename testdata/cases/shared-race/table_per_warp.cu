// Each warp fills the same small table with the same values, and so needs to wait only for itself.
__global__ void every_warp_fills_it(const int *offsets, int *out) {
    __shared__ int table[8];
    int lane = threadIdx.x % 32;
    if (lane < 8)
        table[lane] = offsets[lane];
    __syncwarp();
    out[threadIdx.x] = table[threadIdx.x % 8];
}

__global__ void one_warp_does_not(const int *offsets, int *out) {
    __shared__ int table[8];
    int lane = threadIdx.x % 32;
    if (lane < 8 && threadIdx.x < 96)
        table[lane] = offsets[lane];
    __syncwarp();
    out[threadIdx.x] = table[threadIdx.x % 8]; // expect: shared-race
}

void run(const int *offsets, int *out) {
    every_warp_fills_it<<<1, 128>>>(offsets, out);
    one_warp_does_not<<<1, 128>>>(offsets, out);
}
