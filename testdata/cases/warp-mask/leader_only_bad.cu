// The absent lanes have work left.
__global__ void kernel(int *x) {
    int v = x[threadIdx.x];
    if (threadIdx.x % 32 == 0)
        v = __reduce_add_sync(~0u, v); // expect: warp-mask
    x[threadIdx.x] = v;
}
