// Global accesses that never meet, that are ordered, or that do no harm when they meet.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void stencil_into_another_buffer(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1)
        out[i] = 0.5f * (in[i - 1] + in[i + 1]);
}

__global__ void odd_cells_from_even_cells(float *field) {
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + 1;
    field[i] = 0.5f * (field[i - 1] + field[i + 1]);
}

__global__ void grid_barrier_between(int *staged, int *out) {
    auto grid = cg::this_grid();
    staged[grid.thread_rank()] = threadIdx.x;
    grid.sync();
    out[grid.thread_rank()] = staged[grid.size() - 1 - grid.thread_rank()];
}

__global__ void block_barrier_on_its_own_slice(int *staged, int *out) {
    int *slice = staged + blockIdx.x * 128;
    slice[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[blockIdx.x * 128 + threadIdx.x] = slice[127 - threadIdx.x];
}

__global__ void same_value_flag(const float *in, int *any_negative) {
    if (in[blockIdx.x * blockDim.x + threadIdx.x] < 0)
        *any_negative = 1;
}

__global__ void first_read_of_a_retry_loop(int *bits, const float *in) {
    float mine = in[blockIdx.x * blockDim.x + threadIdx.x];
    int seen = *bits;
    for (;;) {
        int before = atomicCAS(bits, seen, __float_as_int(fmaxf(__int_as_float(seen), mine)));
        if (before == seen)
            break;
        seen = before;
    }
}

__global__ void swap_across_the_diagonal(float *pixels) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < y) {
        float kept = pixels[y * 64 + x];
        pixels[y * 64 + x] = pixels[x * 64 + y];
        pixels[x * 64 + y] = kept;
    }
}

__global__ void same_buffer_same_element(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * 2.f;
}

// Rows would overlap only if `width` did not bound the column.
__global__ void unknown_width(float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = x - y;
}

void launch(const float *in, float *field, int *staged, int *out, int n) {
    stencil_into_another_buffer<<<(n + 127) / 128, 128>>>(in, field, n);
    odd_cells_from_even_cells<<<8, 128>>>(field);
    void *arguments[] = {&staged, &out};
    cudaLaunchCooperativeKernel((void *)grid_barrier_between, 8, 128, arguments);
    block_barrier_on_its_own_slice<<<8, 128>>>(staged, out);
    same_value_flag<<<8, 128>>>(in, out);
    first_read_of_a_retry_loop<<<8, 128>>>(out, in);
    swap_across_the_diagonal<<<dim3(4, 4), dim3(16, 16)>>>(field);
    same_buffer_same_element<<<8, 128>>>(field, field);
}

// The pointer is either null or to a local, so the store through it is to the local.
__global__ void optional_local_result(const int *in, int *out) {
    int slope = 0, *wanted = clock() & 1 ? &slope : nullptr;
    if (wanted)
        *wanted = in[threadIdx.x];
    out[threadIdx.x] = slope;
}
