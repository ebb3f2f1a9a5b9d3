// A poll that clears its word on the way out is still a poll.
__global__ void last_step_clears_the_count(int *count) {
    atomicAdd(count, 1);
    while (blockIdx.x == 0) {
        if (*(volatile int *)count == gridDim.x) {
            *count = 0;
            break;
        }
    }
}

void run(int *count) { last_step_clears_the_count<<<8, 1>>>(count); }
