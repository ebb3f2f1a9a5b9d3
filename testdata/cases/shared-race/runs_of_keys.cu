// The first thread of each run of equal keys adds up that run. No keys make two runs overlap.
template <int LONGEST> __global__ void add_runs(const int *keys_in, float *values) {
    __shared__ int keys[256];
    __shared__ float sums[256];
    int t = threadIdx.x;
    keys[t] = keys_in[t];
    sums[t] = values[t];
    __syncthreads();
    if (t == 0 || keys[t] != keys[t - 1])
        for (int j = t + 1; j < LONGEST && keys[j] == keys[t]; j++)
            sums[t] += sums[j]; // allow-note: shared-race
    __syncthreads();
    values[t] = sums[t];
}

void launch(const int *keys, float *values) {
    add_runs<12><<<1, 256>>>(keys, values);
    add_runs<256><<<1, 256>>>(keys, values);
}
