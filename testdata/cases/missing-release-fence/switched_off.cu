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

// Where the fences are switched off together with the flag, nothing is missing.
__global__ void publish_or_not(int *results, int *done, int *out, bool is_on) {
    if (is_on && blockIdx.x == 0) {
        *results = 42;
        __threadfence();
        atomicExch(done, 1);
    } else if (is_on) {
        while (atomicAdd(done, 0) == 0) {}
        __threadfence();
        *out = *results;
    }
}

void launch(int *data, int *ready, int *out) {
    publish_or_not<<<2, 1>>>(data, ready, out, false);
    publish<<<2, 1>>>(data, ready, out, false);
}
