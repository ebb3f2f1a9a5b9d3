// Real data gives each of these places one writer, or writers that agree.
__global__ void find_interval(const int *bounds, const int *keys, int *found) {
    if (bounds[threadIdx.x] <= keys[blockIdx.x] && bounds[threadIdx.x + 1] > keys[blockIdx.x])
        found[blockIdx.x] = threadIdx.x; // expect-note: global-race
}

__global__ void sort_by_rank(const int *in, int *out) {
    int own = in[threadIdx.x], rank = 0;
    for (int other = 0; other < 8; other++)
        if (own > in[other])
            rank++;
    out[rank] = own; // allow-note: global-race
}

__global__ void copy_up_to_a_mark(const float *in, float *out, int length) {
    float *row = out + threadIdx.x * length;
    int count = 0;
    while (true) {
        row[count++] = 1;
        if (in[count] > 0 && count >= length - 1)
            break;
    }
    row[count] = 0;
}

void launch(const int *in, const int *keys, int *out) {
    find_interval<<<4, 128>>>(in, keys, out);
    sort_by_rank<<<1, 8>>>(in, out);
}
