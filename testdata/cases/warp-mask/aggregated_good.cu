// The value of an absent lane becomes an index.
__global__ void kernel(const int *x, int *c, int *o) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, l = threadIdx.x & 31;
    unsigned m = __ballot_sync(~0u, x[i] > 0);
    if (x[i] > 0) {
        int lead = __ffs(m) - 1, b = 0;
        if (l == lead)
            b = atomicAdd(c, __popc(m));
        b = __shfl_sync(m, b, lead);
        o[b + __popc(m & ((1u << l) - 1))] = i;
    }
}
