// The vector types, dim3, and the functions that make them.
#pragma once
#pragma clang system_header
#define __VECTOR_TYPES_H__

#define __CSC_VECTOR_4(name, T, alignment)                                                                             \
    struct __align__(alignment) name { T x, y, z, w; };                                                                \
    inline __CSC_ANY name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
#define __CSC_VECTORS(name, T)                                                                                         \
    struct name##1 { T x; };                                                                                           \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                                               \
    struct name##3 { T x, y, z; };                                                                                     \
    inline __CSC_ANY name##1 make_##name##1(T x) { return {x}; }                                                       \
    inline __CSC_ANY name##2 make_##name##2(T x, T y) { return {x, y}; }                                               \
    inline __CSC_ANY name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                       \
    __CSC_VECTOR_4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define __CSC_WIDE_VECTORS(name, T)                                                                                    \
    __CSC_VECTORS(name, T) __CSC_VECTOR_4(name##4_16a, T, 16) __CSC_VECTOR_4(name##4_32a, T, 32)

__CSC_VECTORS(char, signed char) __CSC_VECTORS(uchar, unsigned char)
__CSC_VECTORS(short, short) __CSC_VECTORS(ushort, unsigned short)
__CSC_VECTORS(int, int) __CSC_VECTORS(uint, unsigned) __CSC_VECTORS(float, float)
__CSC_WIDE_VECTORS(long, long) __CSC_WIDE_VECTORS(ulong, unsigned long) __CSC_WIDE_VECTORS(double, double)
__CSC_WIDE_VECTORS(longlong, long long) __CSC_WIDE_VECTORS(ulonglong, unsigned long long)

struct dim3 {
    unsigned x, y, z;
    __CSC_ANY constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    __CSC_ANY constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    __CSC_ANY constexpr operator uint3() const { return uint3{x, y, z}; }
};
