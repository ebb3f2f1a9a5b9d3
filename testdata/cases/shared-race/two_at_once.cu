// Each access here is easy to reach, and the race needs two things in one run.
__global__ void two_switches(const float *in, float *out, bool in_place, bool keeps_total) {
    __shared__ float tile[129];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    float own = 0;
    if (!in_place)
        own = tile[t + 1];
    if (keeps_total)
        tile[t] = own; // expect: shared-race
    __syncthreads();
    out[t] = tile[127 - t];
}

__global__ void switches_that_the_host_ties(const float *in, float *out, bool in_place, bool keeps_total) {
    __shared__ float tile[129];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    float own = 0;
    if (!in_place)
        own = tile[t + 1];
    if (keeps_total)
        tile[t] = own;
    __syncthreads();
    out[t] = tile[127 - t];
}

__global__ void skipped_round(const int *in, int *out, int length) {
    __shared__ int tile[128];
    int t = threadIdx.x, total = 0;
    for (int start = blockIdx.x * 128; start < length; start += gridDim.x * 128) {
        tile[t] = in[start + t]; // expect: shared-race
        __syncthreads();
        if (__all_sync(~0u, tile[t % 32] == -77))
            continue;
        total += tile[127 - t];
        __syncthreads();
    }
    out[blockIdx.x * 128 + t] = total;
}

// One name for a table of weights, and another for a slot of each thread's, in the same bytes.
__global__ void table_then_slots(const int *kinds, const float *weights, float *out) {
    extern __shared__ float table[], slots[];
    int t = threadIdx.x;
    if (t < 16)
        table[t] = weights[t];
    __syncthreads();
    float weight = table[kinds[t]];
    slots[t] = weight; // expect: shared-race
    __syncthreads();
    out[t] = slots[127 - t];
}

void launch(float *in, float *out, int *numbers, int *totals, int length, bool first, bool second) {
    two_switches<<<1, 128>>>(in, out, first, second);
    switches_that_the_host_ties<<<1, 128>>>(in, out, first, first);
    skipped_round<<<4096, 128>>>(numbers, totals, length);
    table_then_slots<<<1, 128, 512>>>(numbers, in, out);
}
