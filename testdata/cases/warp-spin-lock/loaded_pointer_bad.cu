// The pointer to the lock is loaded anew at each use.
struct Bin {
    int *lock;
    float *sum;
};

__global__ void kernel(Bin *b, const float *x) {
    while (atomicCAS(b->lock, 0, 1)) // expect: warp-spin-lock
        ;
    __threadfence();
    *b->sum += x[blockIdx.x];
    __threadfence();
    atomicExch(b->lock, 0);
}

void run(Bin *b, float *x) {
    kernel<<<4, 64>>>(b, x);
}
