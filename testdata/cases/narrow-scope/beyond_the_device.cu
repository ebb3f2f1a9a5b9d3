// Flags that the host or the whole system reads.

__global__ void tells_the_host(float *result, volatile int *finished) {
    *result = 2.5f;
    __threadfence(); // expect-warning: narrow-scope
    *finished = 1;
}

float collect(float *result, int *finished) {
    cudaHostAlloc(&result, sizeof *result, cudaHostAllocMapped);
    cudaHostAlloc(&finished, sizeof *finished, cudaHostAllocMapped);
    tells_the_host<<<1, 1>>>(result, finished);
    while (!*(volatile int *)finished) {}
    return *result;
}

__global__ void rings_for_anybody(int *message, int *bell) {
    *message = 6;
    __threadfence(); // expect-note: narrow-scope
    atomicExch_system(bell, 1);
}

__global__ void fences_for_anybody(int *letter, int *knock) {
    *letter = 6;
    __threadfence_system();
    atomicExch_system(knock, 1);
}
