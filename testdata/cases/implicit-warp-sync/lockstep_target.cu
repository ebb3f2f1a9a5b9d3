// Before sm_70 a warp does run in lockstep, and volatile keeps the compiler from caching the slots.
// flags: --arch sm_60

__global__ void volatile_exchange(int *values) {
    __shared__ volatile int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = staged[threadIdx.x ^ 1];
}

__global__ void plain_exchange(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = staged[threadIdx.x ^ 1]; // expect: implicit-warp-sync
}

void launch(int *values) {
    volatile_exchange<<<1, 128>>>(values);
    plain_exchange<<<1, 128>>>(values);
}
