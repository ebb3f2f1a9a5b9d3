// The absent lanes have work left.
__global__ void kernel(int *x) {
    int v = x[threadIdx.x];
    v = __reduce_add_sync(~0u, v);
    x[threadIdx.x] = v;
}
