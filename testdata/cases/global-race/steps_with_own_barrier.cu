// A barrier for the grid orders one direction only. The way back, to the next step, needs another.
__device__ unsigned arrivals;

template <bool HOLDS_BLOCK = true> __device__ void meet(unsigned &goal) {
    goal += gridDim.x;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(&arrivals, 1);
        while (atomicAdd(&arrivals, 0) < goal) {}
        __threadfence();
    }
    if (HOLDS_BLOCK)
        __syncthreads();
}

__global__ void rotate(float *staged, float *values, int steps) {
    unsigned goal = 0, i = blockIdx.x * 128 + threadIdx.x;
    for (int step = 0; step < steps; step++) {
        staged[i] = values[i];
        meet(goal);
        values[i] = staged[(i + 128) % 4096];
        meet(goal);
    }
}

__global__ void rotate_with_one_barrier(float *staged, float *values, int steps) {
    unsigned goal = 0, i = blockIdx.x * 128 + threadIdx.x;
    for (int step = 0; step < steps; step++) {
        staged[i] = values[i]; // expect: global-race
        meet(goal);
        values[i] = staged[(i + 128) % 4096];
    }
}

__global__ void rotate_through_two_buffers(float *staged, float *values, int steps) {
    unsigned goal = 0, i = blockIdx.x * 128 + threadIdx.x;
    for (int step = 0; step < steps; step++) {
        staged[step % 2 * 4096 + i] = values[i];
        meet(goal);
        values[i] = staged[step % 2 * 4096 + (i + 128) % 4096];
    }
}

__global__ void rotate_with_only_the_leader_held(float *staged, float *values, int steps) {
    unsigned goal = 0, i = blockIdx.x * 128 + threadIdx.x;
    for (int step = 0; step < steps; step++) {
        staged[i] = values[i];
        meet<false>(goal);
        values[i] = staged[(i + 128) % 4096]; // expect: global-race
        meet(goal);
    }
}

__global__ void write_and_read_in_turns(float *staged, float *values, int steps) {
    unsigned goal = 0, i = blockIdx.x * 128 + threadIdx.x;
    for (int step = 0; step < steps; step++) {
        if (step % 2 == 0)
            staged[i] = values[i];
        else
            values[i] = staged[(i + 128) % 4096];
        meet(goal);
    }
}

void launch(float *staged, float *values, int steps) {
    void *arguments[] = {&staged, &values, &steps};
    cudaLaunchCooperativeKernel((void *)write_and_read_in_turns, 32, 128, arguments);
    cudaLaunchCooperativeKernel((void *)rotate, 32, 128, arguments);
    cudaLaunchCooperativeKernel((void *)rotate_with_one_barrier, 32, 128, arguments);
    cudaLaunchCooperativeKernel((void *)rotate_through_two_buffers, 32, 128, arguments);
    cudaLaunchCooperativeKernel((void *)rotate_with_only_the_leader_held, 32, 128, arguments);
}
