// The pointer to the lock is loaded anew at each use.
struct Bin {
    int *lock;
    float *sum;
};

__global__ void kernel(Bin *b, const float *x) {
    if (threadIdx.x)
        return;
    while (atomicCAS(b->lock, 0, 1))
        ;
    __threadfence();
    *b->sum += x[blockIdx.x];
    __threadfence();
    atomicExch(b->lock, 0);
}

void run(Bin *b, float *x) {
    kernel<<<4, 64>>>(b, x);
}
