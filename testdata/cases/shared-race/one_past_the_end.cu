// The last thread of a full block reads beyond the tile, which is no reason to try only sizes that fit in a warp.
__global__ void differences(const float *in, float *out, int count) {
    __shared__ float tile[256];
    int index = blockIdx.x * 256 + threadIdx.x;
    if (index < count)
        tile[threadIdx.x] = in[index];
    __syncwarp();
    if (index < count)
        out[index] = tile[threadIdx.x + 1] - tile[threadIdx.x]; // expect: shared-race
}

void launch(const float *in, float *out, int count) {
    differences<<<(count + 255) / 256, 256>>>(in, out, count);
}
