// The blocks that share a tile of the result add to it in turn.
__device__ void wait_for_turn(int *turn, int own) {
    int seen = -1;
    while (threadIdx.x == 0 && seen != own)
        asm volatile("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(seen) : "l"(turn));
    __syncthreads();
}

__global__ void add_in_turn(const float *parts, float *sums, int *turns) {
    wait_for_turn(turns + blockIdx.x, blockIdx.y);
    sums[blockIdx.x * 128 + threadIdx.x] += parts[blockIdx.y];
    __syncthreads();
    if (threadIdx.x == 0 && blockIdx.y == gridDim.y - 1) {
        turns[blockIdx.x] = 0;
    } else if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(turns + blockIdx.x, 1);
    }
}

__global__ void add_with_no_fence(const float *parts, float *totals, int *counters) {
    wait_for_turn(counters + blockIdx.x, blockIdx.y);
    totals[blockIdx.x * 128 + threadIdx.x] += parts[blockIdx.y];
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(counters + blockIdx.x, 1); // expect: missing-release-fence
}

// It runs after them in the same stream, however that is spelled.
__global__ void start_again(float *sums, int *turns) {
    sums[blockIdx.x * 128 + threadIdx.x] = 0;
    if (threadIdx.x == 0)
        turns[blockIdx.x] = 1;
}

void launch(const float *parts, float *sums, int *turns, int tiles) {
    add_in_turn<<<dim3(tiles, 4), 128>>>(parts, sums, turns);
    start_again<<<tiles, 128, 0, 0>>>(sums, turns);
}

void launch_with_no_fence(const float *parts, float *totals, int *counters, int tiles) {
    add_with_no_fence<<<dim3(tiles, 4), 128>>>(parts, totals, counters);
}
