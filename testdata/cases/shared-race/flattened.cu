// An index into the address of the first element runs through all the rows.
__global__ void fill_flat(const float *in, float *out) {
    __shared__ float rows[4][256];
    for (int i = threadIdx.x; i < 1024; i += 256)
        (&rows[0][0])[i] = in[i];
    out[threadIdx.x] = rows[1][255 - threadIdx.x]; // expect: shared-race
}

// Where the size is that of the block, each thread reads only what it wrote.
__global__ void sum_columns(const float *in, float *out, int size) {
    extern __shared__ float matrix[];
    for (int i = threadIdx.x; i < size * size; i += blockDim.x)
        matrix[i] = in[i];
    for (int column = threadIdx.x; column < size; column += blockDim.x)
        for (int row = 0; row < size; row++)
            out[column] += matrix[row * size + column]; // expect: shared-race
}

void launch(const float *in, float *out, int size) {
    fill_flat<<<1, 256>>>(in, out);
    sum_columns<<<1, 256, size * size * sizeof(float)>>>(in, out, size);
}
