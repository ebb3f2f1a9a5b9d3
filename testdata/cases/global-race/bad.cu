// Two threads touch one global address, one writes plainly, and nothing orders them.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void stencil_in_place(float *field, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1)
        field[i] = 0.5f * (field[i - 1] + field[i + 1]); // expect: global-race
}

__global__ void block_barrier_for_a_grid_barrier(int *staged, int *out) {
    auto grid = cg::this_grid();
    staged[grid.thread_rank()] = threadIdx.x;
    cg::this_thread_block().sync();
    out[grid.thread_rank()] = staged[grid.size() - 1 - grid.thread_rank()]; // expect: global-race
}

__global__ void locked_on_one_side(int *lock, int *total, int *out) {
    if (blockIdx.x == 0) {
        *out = *total; // expect: global-race
        return;
    }
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void same_buffer_twice(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1]; // expect: global-race
}

struct Image {
    float *pixels;
    int pitch;
    __device__ float &at(int x, int y) const { return pixels[y * pitch + x]; }
};

__global__ void transpose_in_place(Image image) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    image.at(x, y) = image.at(y, x); // expect: global-race
}

#define THREAD_INDEX threadIdx.x

__global__ void block_offset_forgotten(int *out) {
    out[THREAD_INDEX] = blockIdx.x; // expect: global-race
}

__global__ void chunks_overlap_by_one(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    auto fill = [&](int at) { out[at] = i; }; // expect: global-race
    for (int at = 4 * i; at <= 4 * i + 4; at++)
        fill(at);
}

__global__ void within_one_block(int *staged, int *out) {
    staged[threadIdx.x] = threadIdx.x;
    __threadfence();
    out[threadIdx.x] = staged[127 - threadIdx.x]; // expect: global-race
}

template <typename Value> __global__ void never_instantiated(Value *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = values[i] / values[0]; // expect: global-race
}

__global__ void gather_may_miss_the_written_part(const int *order, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = out[order[i]]; // expect-note: global-race
}

void launch(float *field, int *lock, int *staged, int *out, int n) {
    stencil_in_place<<<(n + 127) / 128, 128>>>(field, n);
    block_barrier_for_a_grid_barrier<<<8, 128>>>(staged, out);
    locked_on_one_side<<<8, 1>>>(lock, staged, out);
    same_buffer_twice<<<8, 128>>>(field, field);
    transpose_in_place<<<dim3(4, 4), dim3(16, 16)>>>(Image{field, 64});
    block_offset_forgotten<<<8, 128>>>(out);
    chunks_overlap_by_one<<<8, 128>>>(out);
    within_one_block<<<1, 128>>>(staged, out);
    gather_may_miss_the_written_part<<<8, 128>>>(staged, out);
}
