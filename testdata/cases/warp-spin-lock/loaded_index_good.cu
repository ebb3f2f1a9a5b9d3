// The index of the lock is loaded anew at each use.
__device__ void lock(int *m) {
    int ns = 8;
    while (atomicCAS(m, 0, 1) == 1) {
        __nanosleep(ns);
        if (ns < 256)
            ns *= 2;
    }
    __threadfence();
}

__device__ void unlock(int *m) {
    __threadfence();
    atomicExch(m, 0);
}

__global__ void kernel(int *m, int *n, int *list, const int *x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x)
        return;
    lock(&m[x[i] % 8]);
    if (n[x[i] % 8] >= 100) {
        unlock(&m[x[i] % 8]);
        return;
    }
    list[x[i] % 8 * 100 + n[x[i] % 8]++] = i;
    unlock(&m[x[i] % 8]);
}

void run(int *m, int *n, int *l, int *x) {
    kernel<<<4, 64>>>(m, n, l, x);
}
