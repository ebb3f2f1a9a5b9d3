// Before sm_70 the lanes of a warp run in lockstep, so the deadlock is certain.
// flags: --arch sm_60

__global__ void every_lane(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {} // expect-error: warp-spin-lock
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

void launch(int *lock, int *total) { every_lane<<<4, 32>>>(lock, total); }
