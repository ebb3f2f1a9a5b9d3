// The barrier makes the flag known to one block, and the others may read it before it is set.
__global__ void clear_if_any_negative(const int *in, int *out, int *has_negative) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (in[i] < 0)
        *has_negative = 1; // expect: global-race
    __syncthreads();
    out[i] = *has_negative ? 0 : in[i];
}

__global__ void find_negative(const int *in, int *has_negative) {
    __shared__ int tile[256];
    tile[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (tile[threadIdx.x] < 0)
        *has_negative = 1;
    __syncthreads();
    if (!*has_negative && tile[threadIdx.x] < tile[255 - threadIdx.x])
        *has_negative = 1;
}

void launch(const int *in, int *out, int *has_negative) {
    clear_if_any_negative<<<64, 256>>>(in, out, has_negative);
    find_negative<<<64, 256>>>(in, has_negative);
}
