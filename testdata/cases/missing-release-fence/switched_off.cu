// A fence that every launch switches off orders nothing.
__global__ void publish(int *data, int *ready, int *out, bool fences) {
    if (blockIdx.x == 0) {
        *data = 42;
        if (fences)
            __threadfence();
        atomicExch(ready, 1); // expect: missing-release-fence
    } else {
        while (atomicAdd(ready, 0) == 0) {}
        __threadfence();
        *out = *data;
    }
}

void launch(int *data, int *ready, int *out) {
    publish<<<2, 1>>>(data, ready, out, false);
}
