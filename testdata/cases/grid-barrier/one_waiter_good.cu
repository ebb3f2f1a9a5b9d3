// Only the last block waits, so the others always find room to run.
__global__ void last_block_collects(unsigned *arrived, float *parts, float *total) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    atomicAdd(arrived, 1);
    if (blockIdx.x != gridDim.x - 1)
        return;
    while (*(volatile unsigned *)arrived != gridDim.x) {}
    __threadfence();
    for (int block = 0; block < gridDim.x; block++)
        *total += parts[block];
}

void launch(unsigned *arrived, float *parts, float *total, int blocks) {
    last_block_collects<<<blocks, 1>>>(arrived, parts, total);
}
