// One element is picked by an index from memory, and the block then rewrites the whole row.
__global__ void picked_then_swept(float4 *rows, const int *column_of, float *picked, int width) {
    float4 *row = rows + blockIdx.x * width;
    if (threadIdx.x == 0)
        picked[blockIdx.x] = ((float *)row)[column_of[blockIdx.x]];
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        row[i] = make_float4(i, i, i, i); // expect: global-race
}

__global__ void with_a_barrier(float4 *rows, const int *column_of, float *picked, int width) {
    float4 *row = rows + blockIdx.x * width;
    if (threadIdx.x == 0)
        picked[blockIdx.x] = ((float *)row)[column_of[blockIdx.x]];
    __syncthreads();
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        row[i] = make_float4(i, i, i, i); // allow-note: global-race
}

// The index picks a row, which may always be another one.
__global__ void picked_from_another_row(float *rows, const int *row_of, int width) {
    float factor = rows[row_of[0] * width + 40];
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        rows[i] = factor * i; // allow-note: global-race
}

void launch(float4 *rows, int *indices, float *picked, int height, int width) {
    picked_then_swept<<<height, 128>>>(rows, indices, picked, width);
    with_a_barrier<<<height, 128>>>(rows, indices, picked, width);
    picked_from_another_row<<<1, 128>>>(picked, indices, width);
}
