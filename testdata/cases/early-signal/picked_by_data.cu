// The data picks the threads that add to the totals, unless the code leaves that to the leader.
__global__ void counts_matches(const unsigned *values, unsigned *totals, unsigned *finished, unsigned *out, int bits) {
    for (int i = threadIdx.x; i < 1 << bits; i += blockDim.x)
        if (values[i] * values[i + 1] == 1234567)
            atomicAdd(&totals[i], 1);
    __threadfence();
    bool is_last = false;
    if (threadIdx.x == 0)
        is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1; // expect: early-signal
    if (__syncthreads_or(is_last)) {
        __threadfence();
        out[threadIdx.x] = totals[threadIdx.x];
    }
}

__global__ void leader_counts_matches(const unsigned *values, unsigned *totals, unsigned *finished, unsigned *out) {
    bool is_last = false;
    if (threadIdx.x == 0) {
        for (int i = 0; i < 64; i++)
            if (values[i] == 7)
                atomicAdd(&totals[i], 1);
        __threadfence();
        is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    }
    if (__syncthreads_or(is_last)) {
        __threadfence();
        out[threadIdx.x] = totals[threadIdx.x];
    }
}
