// Correct code for CUDA 8, in spellings that later toolkits dropped.
texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
texture<int> table;

static __device__ double atomicAdd(double *word, double value) {
    unsigned long long seen = __double_as_longlong(value), before;
    do {
        before = seen;
        seen = atomicCAS((unsigned long long *)word, before,
                         __double_as_longlong(__longlong_as_double(before) + value));
    } while (seen != before);
    return __longlong_as_double(seen);
}

__global__ void sample(double *sum) {
    float value = tex2D(image, threadIdx.x, 0).w + tex1Dfetch(table, __umul24(threadIdx.x, 2));
    atomicAdd(sum, __shfl_down(value, 1) + __ballot(value > 0));
}

void run(int *values, double *sum) {
    image.filterMode = cudaFilterModeLinear;
    cudaBindTexture(0, table, values, 256);
    sample<<<1, 32>>>(sum);
    cudaThreadSynchronize();
}
