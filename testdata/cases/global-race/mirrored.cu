// The partner of a thread changes with the size, but every size gives it one.
__global__ void reverse_in_place(float *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = values[count - 1 - i]; // expect: global-race
}

__global__ void fold_across_blocks(float *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int half = count / 2; half > 0; half /= 2) {
        if (i < half)
            values[i] += values[i + half]; // expect: global-race
        __syncthreads();
    }
}

__global__ void reverse_by_swapping(float *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count / 2) {
        float own = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = own;
    }
}

// The caller keeps the two ranges apart.
__global__ void add_later_range(float *values, int count, int distance) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] += values[i + distance];
}

__global__ void fill_planes(float *values, int width, int height, int plane) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    for (int y = 0; x < width && y < height; y++)
        values[blockIdx.y * plane + y * width + x] = x + y;
}

void launch(float *values, int count, int other, int plane) {
    int blocks = (count + 255) / 256;
    reverse_in_place<<<blocks, 256>>>(values, count);
    fold_across_blocks<<<blocks, 256>>>(values, count);
    reverse_by_swapping<<<blocks, 256>>>(values, count);
    add_later_range<<<blocks, 256>>>(values, count, other);
    fill_planes<<<dim3(blocks, 4), 256>>>(values, count, other, plane);
}
