// That every thread makes the same store does not help a reader who wants what came after it.
__global__ void normalize_rows(float *rows, int count) {
    __shared__ float total;
    for (int row = 0; row < count; row++) {
        total = 0; // expect: shared-race
        __syncthreads();
        atomicAdd(&total, rows[row * 256 + threadIdx.x]);
        __syncthreads();
        rows[row * 256 + threadIdx.x] /= total;
    }
}

__global__ void add_row_offsets(const int *offsets, int *rows) {
    __shared__ int offset;
    for (int row = 0; row < 8; row++) {
        offset = offsets[row]; // expect: shared-race
        __syncthreads();
        rows[row * 256 + threadIdx.x] += offset;
    }
}

__global__ void add_one_offset(int given, int *rows) {
    __shared__ int offset;
    for (int row = 0; row < 8; row++) {
        offset = given;
        __syncthreads();
        rows[row * 256 + threadIdx.x] += offset;
    }
}

void launch(float *rows, int *numbers, int *offsets, int count) {
    normalize_rows<<<1, 256>>>(rows, count);
    add_row_offsets<<<1, 256>>>(offsets, numbers);
    add_one_offset<<<1, 256>>>(count, numbers);
}
