// A loop over a whole row covers whatever an index from memory picks in it.
__global__ void marks_before_the_fill_is_over(int *row, const int *picked, int width, int count) {
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        row[i] = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        row[picked[i]] = 1; // expect: global-race
}

__global__ void marks_after_a_barrier(int *row, const int *picked, int width, int count) {
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        row[i] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        row[picked[i]] = 1; // allow-note: global-race
}

void launch(int *row, const int *picked, int width, int count) {
    marks_before_the_fill_is_over<<<1, 128>>>(row, picked, width, count);
    marks_after_a_barrier<<<1, 128>>>(row, picked, width, count);
}
