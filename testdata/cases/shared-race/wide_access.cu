// The whole of a large copy is compared, not only its first words.
struct Row {
    int items[64];
};

__global__ void reads_the_last_item(const Row *rows, int *out) {
    __shared__ Row row;
    if (threadIdx.x == 0)
        row = rows[blockIdx.x];
    out[threadIdx.x] = row.items[63]; // expect: shared-race
}

void launch(const Row *rows, int *out) {
    reads_the_last_item<<<1, 64>>>(rows, out);
}
