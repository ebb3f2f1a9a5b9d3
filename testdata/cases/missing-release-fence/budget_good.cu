// Counts that ration work, and are neither tickets nor locks.
__global__ void within_budget(int *used, float *weights, int budget) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    weights[2 * i] = 1;
    if (atomicAdd(used, 1) < budget)
        weights[2 * i + 1] += weights[2 * i];
}

__global__ void drain(int *left, int *taken) {
    int mine = 0;
    while (atomicSub(left, 1) > 0)
        mine++;
    taken[threadIdx.x] = mine;
    atomicAdd(left, 1);
}
