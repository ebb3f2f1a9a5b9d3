// The number of a tile is relayed through shared memory.
__global__ void kernel(const int *x, volatile int *agg, volatile int *st, int *ctr, int *o) {
    __shared__ int id, pre;
    if (threadIdx.x == 0)
        id = atomicAdd(ctr, 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        int p = 0;
        if (id > 0) {
            while (st[id - 1] != 2)
                ;
            p = agg[id - 1];
        }
        agg[id] = p + x[id];
        st[id] = 2; // expect: missing-release-fence
        pre = p;
    }
    __syncthreads();
    o[id * 64 + threadIdx.x] = pre;
}

void run(int *a, int *b, int *c, int *d, int *e, int n) {
    kernel<<<n, 64>>>(a, b, c, d, e);
}
