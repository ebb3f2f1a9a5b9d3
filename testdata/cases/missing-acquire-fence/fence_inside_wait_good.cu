// Every read of the flag, the last one too, has the fence after it.
__global__ void fences_after_each_read(volatile int *ready, int *data, int *out) {
    if (blockIdx.x == 0) {
        data[0] = 1;
        __threadfence();
        *ready = 1;
    } else {
        int seen;
        do {
            seen = *ready;
            __threadfence();
        } while (!seen);
        out[blockIdx.x] = data[0];
    }
}
