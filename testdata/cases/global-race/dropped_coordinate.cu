// An index is taken apart by run-time sizes, and the address of a store leaves out one of the parts.
__global__ void cameras_share_a_point(float *gradient, const float *error, const float *weight, int points, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int camera = i / points, point = i % points;
    if (i < count)
        gradient[point] = weight[camera] * error[i]; // expect: global-race
}

__global__ void columns_share_a_row(float *last, const float *in, int width, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        last[i / width] = in[i]; // expect: global-race
}

__global__ void one_column_stores(float *first, const float *in, int width, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && i % width == 0)
        first[i / width] = in[i];
}

__global__ void all_store_the_same(float *out, const float *in, int width, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i / width] = in[i / width];
}

__global__ void both_parts_are_kept(float *out, const float *in, int width, int height, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i % width * height + i / width] = in[i];
}

// Nothing says that the count passes the capacity.
__global__ void ring(float *out, const float *in, int head, int capacity, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[(head + i) % capacity] = in[i];
}

// The quotient comes from where the ring starts.
__global__ void ring_with_laps(float *out, int *laps, const float *in, int head, int capacity, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        out[(head + i) % capacity] = in[i];
        laps[i] = (head + i) / capacity;
    }
}

__global__ void first_image_stores(float *first, int *images, const float *in, int channels, int area, int volume) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    images[i] = i / area / channels;
    if (i / volume == 0 && i % area == 0)
        first[i / area % channels] = in[i];
}

__global__ void sums_of_columns(const float *matrix, float *sums, int count, int columns) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        sums[index % columns] += matrix[index]; // expect: non-atomic-update
}

__global__ void locked_sums_of_columns(const float *matrix, float *sums, int *locks, int columns) {
    int index = blockIdx.x * blockDim.x + threadIdx.x, column = index % columns;
    for (bool is_done = false; !is_done;) {
        if (atomicCAS(&locks[column], 0, 1) == 0) {
            __threadfence();
            sums[column] += matrix[index];
            __threadfence();
            atomicExch(&locks[column], 0);
            is_done = true;
        }
    }
}

__global__ void adds_to_neighbour(const float *in, float *ring, int size) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    ring[(index + 1) % size] += in[index];
}
