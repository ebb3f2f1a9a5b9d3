// The loop runs only for some offsets, and its indices meet only if they are small: the search needs both in one run.
__global__ void add_to_columns(const int *row_starts, const int *columns, const int *weights, int *totals, int rows) {
    if (blockIdx.x >= rows)
        return;
    int last = row_starts[blockIdx.x + 1];
    for (int entry = row_starts[blockIdx.x] + threadIdx.x; entry < last; entry += blockDim.x)
        totals[columns[entry]] += weights[blockIdx.x]; // expect-note: non-atomic-update
}
