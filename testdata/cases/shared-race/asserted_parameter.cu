// No class can be guessed for Tile, so these templates are read as written, with made-up values for Writers.
template <typename Tile, int Writers> __global__ void one_warp_writes(float *out) {
    static_assert(Writers == 32, "one slot for each lane");
    __shared__ float slots[32];
    if (threadIdx.x < Writers)
        slots[threadIdx.x % 32] = Tile::Shape::scale * threadIdx.x;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = slots[0];
}

template <typename Tile, int Writers> __global__ void two_warps_write(float *out) {
    static_assert(Writers == 64, "two warps");
    __shared__ float slots[32];
    if (threadIdx.x < Writers)
        slots[threadIdx.x % 32] = Tile::Shape::scale * threadIdx.x; // expect: shared-race
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = slots[0];
}
