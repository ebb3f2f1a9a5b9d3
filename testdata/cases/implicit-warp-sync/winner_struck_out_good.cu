// Where the store goes is known only once every lane has read its score.
__global__ void strike_out_best(const float *in, float *out) {
    __shared__ float scores[32];
    scores[threadIdx.x] = in[threadIdx.x];
    __syncwarp();
    float best = scores[threadIdx.x];
    int place = threadIdx.x;
    for (int distance = 16; distance; distance /= 2) {
        float other = __shfl_xor_sync(~0u, best, distance);
        int other_place = __shfl_xor_sync(~0u, place, distance);
        if (other > best)
            best = other, place = other_place;
    }
    if (threadIdx.x == 0)
        scores[place] = 0;
    __syncwarp();
    out[threadIdx.x] = scores[threadIdx.x];
}

void launch(const float *in, float *out) { strike_out_best<<<1, 32>>>(in, out); }
