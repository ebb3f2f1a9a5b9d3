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

// Only the specialization is for use, so this assertion says nothing of the kernel's parameter.
template <int Width> __device__ int padding() {
    static_assert(Width < 0, "no padding is known for this width");
    return 0;
}
template <> __device__ int padding<4>() { return 1; }

template <typename Tile, int Width> __global__ void after_a_specialized_helper(float *out) {
    static_assert(Width > 0, "an empty tile");
    __shared__ float slots[256];
    slots[threadIdx.x] = Tile::Shape::scale * threadIdx.x + padding<Width>();
    out[blockIdx.x * blockDim.x + threadIdx.x] = slots[255 - threadIdx.x]; // expect: shared-race
}
