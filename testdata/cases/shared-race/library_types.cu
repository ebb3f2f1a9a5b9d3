// Shared memory that is touched only inside the toolkit's own operators and matrix functions.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void halves_by_reference(const half *in, half *out) {
    __shared__ half row[64];
    row[threadIdx.x] = in[threadIdx.x];
    out[threadIdx.x] = in[0] + row[63 - threadIdx.x]; // expect: shared-race
}

__global__ void results_through_pointers(const float *in, float *out) {
    __shared__ float sines[64], cosines[64];
    sincosf(in[threadIdx.x], &sines[threadIdx.x], &cosines[threadIdx.x]);
    out[threadIdx.x] = sines[63 - threadIdx.x]; // expect: shared-race
}

struct Small {
    int value;
};

__global__ void deletion_is_no_update(Small **objects) {
    if (threadIdx.x == 0)
        delete objects[0];
}

template <bool HasBarrier> __device__ void multiply(const half *in, float *out) {
    __shared__ half tile[16 * 16];
    __shared__ float products[8][16 * 16];
    tile[255 - threadIdx.x] = in[threadIdx.x];
    if (HasBarrier)
        __syncthreads();
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::load_matrix_sync(a, tile, 16);
    wmma::load_matrix_sync(b, in, 16);
    wmma::fill_fragment(sum, 0.0f);
    wmma::mma_sync(sum, a, b, sum);
    wmma::store_matrix_sync(products[threadIdx.x / 32], sum, 16, wmma::mem_row_major);
    __syncwarp();
    out[threadIdx.x] = products[threadIdx.x / 32][31 - threadIdx.x % 32];
}

__global__ void matrix_after_its_barrier(const half *in, float *out) {
    multiply<true>(in, out);
}

__global__ void matrix_with_no_barrier(const half *in, float *out) {
    __shared__ half tile[16 * 16];
    tile[255 - threadIdx.x] = in[threadIdx.x];
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::load_matrix_sync(a, tile, 16); // expect: shared-race
    out[threadIdx.x] = __half2float(a.x[0]);
}

__global__ void rows_only_for_narrow_data(const float *in, float *out, int width) {
    __shared__ float sums[512];
    int own = threadIdx.y * blockDim.x + threadIdx.x;
    sums[own] = in[own];
    if (threadIdx.y == 0 && blockDim.y > 1)
        out[threadIdx.x] = sums[own + blockDim.x]; // expect: shared-race
}

void launch(half *in, half *halves, float *from, float *out, int width) {
    halves_by_reference<<<1, 64>>>(in, halves);
    matrix_after_its_barrier<<<1, 256>>>(in, out);
    matrix_with_no_barrier<<<1, 256>>>(in, out);
    int columns = width < 512 ? width : 512;
    rows_only_for_narrow_data<<<1, dim3(columns, 512 / columns)>>>(from, out, width);
}
