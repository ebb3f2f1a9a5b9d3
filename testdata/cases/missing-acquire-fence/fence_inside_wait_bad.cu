// The fence runs only while the flag is still down, so none follows the read that ends the wait.
__global__ void fences_while_waiting(volatile int *ready, int *data, int *out) {
    if (blockIdx.x == 0) {
        data[0] = 1;
        __threadfence();
        *ready = 1;
    } else {
        while (!*ready)
            __threadfence();
        out[blockIdx.x] = data[0]; // expect: missing-acquire-fence
    }
}
