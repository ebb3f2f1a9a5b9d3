// Correct code over the narrow floats, warp matrices, complex and random numbers, and cuda::std.
#include <cuComplex.h>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <mma.h>

__global__ void narrow(half2 *pairs, nv_bfloat16 *brains, half *sum) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    half2 pair = __hfma2(pairs[thread], __float2half2_rn(2), make_half2(1.f, 0)) + pairs[thread];
    half larger = __hmax(pair.x, __shfl_xor_sync(~0u, pair.y, 1)) * half(2);
    float wide = larger > half(0) ? float(__nv_fp8_e4m3(larger)) : __half22float2(h2exp(pair)).y;
    brains[thread] += __float2bfloat16(wide);
    __shared__ half spare[1024];
    ((volatile half *)spare)[threadIdx.x] = larger++;
    atomicAdd(sum, -larger);
}

__global__ void __launch_bounds__(32) matrices(float *out, const half *in) {
    using namespace nvcuda;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    static_assert(a.num_elements == 16 && c.num_elements == 8, "a lane's share");
    wmma::fill_fragment(c, 0);
    wmma::load_matrix_sync(a, in, 16);
    wmma::load_matrix_sync(b, in, 16);
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}

__global__ void draws(cuComplex *out, curandState *states) {
    static_assert(sizeof(curandState) == 48 && cuda::std::is_same<cuda::std::uint32_t, unsigned>::value, "as in CUDA");
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    curand_init(1, thread, 0, states + thread);
    cuda::std::array<float, 2> parts{{curand_uniform(states + thread), cuda::std::numeric_limits<float>::max()}};
    out[thread] = cuCmulf(make_cuComplex(cuda::std::get<0>(parts), CUDART_PI_F), out[thread]);
}
