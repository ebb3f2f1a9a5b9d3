// The warp matrix interface. Which lane touches which element of a tile is unspecified, so here each lane takes a row.
// The warp meets before each access, and after a load. Nothing is promised after a store.
#pragma once
#pragma clang system_header
#define __CUDA_MMA_H__

#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {

struct matrix_a; struct matrix_b; struct accumulator; struct row_major; struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32 {}; }
namespace experimental {
namespace precision { struct u4 { char __bits[3]; }; struct s4 { char __bits[3]; }; struct b1 { char __bits[3]; }; }
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

template <class T> struct __stored { typedef T type; };
template <> struct __stored<precision::tf32> { typedef float type; };
template <> struct __stored<experimental::precision::u4> { typedef unsigned type; };
template <> struct __stored<experimental::precision::s4> { typedef int type; };
template <> struct __stored<experimental::precision::b1> { typedef unsigned type; };

// A lane's share of the tile.
template <class Use, int m, int n, int k, class T, class Layout = void> struct fragment {
    typedef typename __stored<T>::type element_type, storage_element_type;
    enum { __share = (__is_same(Use, matrix_a) ? m * k : __is_same(Use, matrix_b) ? k * n : m * n) / 32 };
    enum { num_elements = __is_same(T, __half) && !__is_same(Use, accumulator) ? 16 : __share };
    enum { num_storage_elements = num_elements };
    element_type x[num_elements];
};

template <class Fragment, class T> __device__ void fill_fragment(Fragment &, const T &value);
template <class Element>
__device__ void __touch_tile(const Element *tile, unsigned stride, int rows, int columns, bool is_store) {
    unsigned row = __csc_thread_rank() % 32;
    __csc_tile_sync(32);
    if (row < rows && is_store)
        __csc_write_as_warp((Element *)tile + row * stride, columns * sizeof(Element));
    else if (row < rows)
        __csc_read(tile + row * stride, columns * sizeof(Element));
    if (!is_store)
        __csc_tile_sync(32);
}
template <class Use, int m, int n, int k, class T, class Layout, class Element>
__device__ void load_matrix_sync(fragment<Use, m, n, k, T, Layout> &part, const Element *tile, unsigned stride,
                                 layout_t layout = mem_row_major) {
    const int height = __is_same(Use, matrix_b) ? k : m, width = __is_same(Use, matrix_a) ? k : n;
    // Types of less than a byte are packed, and not followed.
    if (sizeof(Element) != sizeof(T) && !__is_same(T, precision::tf32))
        __csc_tile_sync(32);
    else if (__is_same(Layout, col_major) || layout == mem_col_major)
        __touch_tile(tile, stride, width, height, false);
    else
        __touch_tile(tile, stride, height, width, false);
    part = __csc_varying(part);
}
template <class Fragment>
__device__ void load_matrix_sync(Fragment &, const void *, unsigned, layout_t = mem_row_major);
template <class Use, int m, int n, int k, class T, class Layout, class Element>
__device__ void store_matrix_sync(Element *tile, const fragment<Use, m, n, k, T, Layout> &, unsigned stride,
                                  layout_t layout) {
    if (layout == mem_col_major)
        __touch_tile(tile, stride, n, m, true);
    else
        __touch_tile(tile, stride, m, n, true);
}
template <class Sum, class Left, class Right, class Addend>
__device__ void mma_sync(Sum &, const Left &, const Right &, const Addend &, bool = false);
template <class Sum, class Left, class Right, class Addend, class... Operations>
__device__ void bmma_sync(Sum &, const Left &, const Right &, const Addend &, Operations...);
__device__ float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
