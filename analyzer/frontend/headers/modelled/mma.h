// The warp matrix interface, as declarations: which lane touches which element of a tile is unspecified.
#pragma once
#pragma clang system_header
#define __CUDA_MMA_H__

#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {

struct matrix_a; struct matrix_b; struct accumulator; struct row_major; struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32; }
namespace experimental {
namespace precision { struct u4; struct s4; struct b1; }
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

template <class T> struct __stored { typedef T type; };
template <> struct __stored<precision::tf32> { typedef float type; };
template <> struct __stored<experimental::precision::u4> { typedef unsigned type; };
template <> struct __stored<experimental::precision::s4> { typedef int type; };
template <> struct __stored<experimental::precision::b1> { typedef unsigned type; };

// A lane's share of the tile.
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    typedef typename __stored<T>::type element_type, storage_element_type;
    enum { __share = (__is_same(Use, matrix_a) ? M * K : __is_same(Use, matrix_b) ? K * N : M * N) / 32 };
    enum { num_elements = __is_same(T, __half) && !__is_same(Use, accumulator) ? 16 : __share };
    enum { num_storage_elements = num_elements };
    element_type x[num_elements];
};

template <class Fragment, class T> __device__ void fill_fragment(Fragment &, const T &value);
template <class Fragment>
__device__ void load_matrix_sync(Fragment &, const void *, unsigned, layout_t = mem_row_major);
template <class Fragment> __device__ void store_matrix_sync(void *, const Fragment &, unsigned stride, layout_t);
template <class D, class A, class B, class C>
__device__ void mma_sync(D &, const A &, const B &, const C &, bool = false);
template <class D, class A, class B, class C, class... Operations>
__device__ void bmma_sync(D &, const A &, const B &, const C &, Operations...);
__device__ float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
