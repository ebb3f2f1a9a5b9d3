// The parts of the C and C++ libraries that device code may call. Each is a __device__ overload of the host's function,
// declared before the host's headers so that their using-declarations carry it into namespace std. The float overloads
// in std are constexpr, which makes them device functions already.
#pragma once
#pragma clang system_header

#include <stddef.h>

// __CSC_EACH(F, a, b, ...) is F(a) F(b) ... for up to 16 names.
#define __CSC_EACH(F, ...) __CSC_EACH_PADDED(F, __VA_ARGS__, , , , , , , , , , , , , , , , )
#define __CSC_EACH_PADDED(F, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...)                                      \
    __CSC_FOUR(F, a, b, c, d) __CSC_FOUR(F, e, f, g, h) __CSC_FOUR(F, i, j, k, l) __CSC_FOUR(F, m, n, o, p)
#define __CSC_FOUR(F, a, b, c, d) __CSC_ONE(F, a) __CSC_ONE(F, b) __CSC_ONE(F, c) __CSC_ONE(F, d)
#define __CSC_ONE(F, ...) __VA_OPT__(F(__VA_ARGS__))

#define __CSC_MATH_1(name) __CSC_SIDE double name(double) noexcept; __CSC_SIDE float name##f(float) noexcept;
#define __CSC_MATH_2(name)                                                                                             \
    __CSC_SIDE double name(double, double) noexcept; __CSC_SIDE float name##f(float, float) noexcept;
#define __CSC_MATH(result, name, ...)                                                                                  \
    namespace __csc_double { typedef double real; typedef result name##_type(__VA_ARGS__); }                           \
    namespace __csc_float { typedef float real; typedef result name##_type(__VA_ARGS__); }                             \
    __CSC_SIDE __csc_double::name##_type name; __CSC_SIDE __csc_float::name##_type name##f;

// CUDA adds these to the host's library as well.
#define __CSC_CUDA_MATH                                                                                                \
    __CSC_EACH(__CSC_MATH_1, rsqrt, rcbrt, sinpi, cospi, erfinv, erfcinv, erfcx, normcdf, normcdfinv)                  \
    __CSC_SIDE void sincospi(double, double *, double *) noexcept;                                                     \
    __CSC_SIDE void sincospif(float, float *, float *) noexcept;

#define __CSC_C_LIBRARY                                                                                                \
    __CSC_EACH(__CSC_MATH_1, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, sqrt, cbrt, fabs) \
    __CSC_EACH(__CSC_MATH_1, exp, exp2, exp10, expm1, log, log2, log10, log1p, logb, erf, erfc, tgamma, lgamma)        \
    __CSC_EACH(__CSC_MATH_1, ceil, floor, trunc, round, rint, nearbyint, j0, j1, y0, y1)                               \
    __CSC_EACH(__CSC_MATH_2, pow, atan2, fmod, remainder, fmin, fmax, fdim, hypot, copysign, nextafter)                \
    __CSC_MATH(real, fma, real, real, real) __CSC_MATH(void, sincos, real, real *, real *)                             \
    __CSC_MATH(real, ldexp, real, int) __CSC_MATH(real, scalbn, real, int) __CSC_MATH(real, scalbln, real, long)       \
    __CSC_MATH(real, frexp, real, int *) __CSC_MATH(real, modf, real, real *) __CSC_MATH(int, ilogb, real)             \
    __CSC_MATH(real, remquo, real, real, int *) __CSC_MATH(real, nan, const char *)                                    \
    __CSC_MATH(real, jn, int, real) __CSC_MATH(real, yn, int, real)                                                    \
    __CSC_MATH(long, lrint, real) __CSC_MATH(long, lround, real)                                                       \
    __CSC_MATH(long long, llrint, real) __CSC_MATH(long long, llround, real)                                           \
    __CSC_SIDE int abs(int); __CSC_SIDE long labs(long); __CSC_SIDE long long llabs(long long);                        \
    __CSC_SIDE int printf(const char *, ...); __CSC_SIDE long clock();                                                 \
    __CSC_SIDE void *malloc(size_t); __CSC_SIDE void free(void *);                                                     \
    __CSC_SIDE void *memcpy(void *, const void *, size_t); __CSC_SIDE void *memset(void *, int, size_t);               \
    __CSC_SIDE __attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned, const char *);

extern "C" {
#define __CSC_SIDE __host__
__CSC_CUDA_MATH
#if !__has_include(<cmath>)
__CSC_C_LIBRARY
#endif
#undef __CSC_SIDE

#define __CSC_SIDE __device__
__CSC_C_LIBRARY
__CSC_CUDA_MATH
__CSC_EACH(__CSC_MATH_1, cyl_bessel_i0, cyl_bessel_i1)
__CSC_EACH(__CSC_MATH_2, rhypot, fdivide)
__CSC_MATH(real, norm3d, real, real, real) __CSC_MATH(real, norm4d, real, real, real, real)
__CSC_MATH(real, rnorm3d, real, real, real) __CSC_MATH(real, rnorm4d, real, real, real, real)
__device__ float normf(int, const float *), rnormf(int, const float *);
#undef __CSC_SIDE
}

// The overloads that are not constexpr in the host's library.
__device__ long abs(long);
__device__ long long abs(long long);
__device__ float frexp(float, int *), modf(float, float *), remquo(float, float, int *);
__device__ void sincos(float, float *, float *), sincospi(float, float *, float *);
#define __CSC_FLOAT_OVERLOAD(name) __CSC_ANY float name(float);
__CSC_EACH(__CSC_FLOAT_OVERLOAD, rsqrt, rcbrt, sinpi, cospi, erfinv, erfcinv, erfcx, normcdf, normcdfinv, exp10)

#if __has_include(<cmath>)
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#define INFINITY __builtin_inff()
#endif
#include <stdint.h>

// These have bodies because indices and bounds are computed with them.
#define __CSC_MIN_MAX(Result, Left, Right, min, max)                                                                   \
    inline __CSC_ANY Result min(Left a, Right b) { return (Result)a < (Result)b ? (Result)a : (Result)b; }             \
    inline __CSC_ANY Result max(Left a, Right b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }
#define __CSC_MIN_MAX_MIXED(Narrow, Wide)                                                                              \
    __CSC_MIN_MAX(Narrow, Narrow, Narrow, min, max) __CSC_MIN_MAX(Wide, Wide, Wide, min, max)                          \
    __CSC_MIN_MAX(Wide, Narrow, Wide, min, max) __CSC_MIN_MAX(Wide, Wide, Narrow, min, max)
__CSC_MIN_MAX_MIXED(int, unsigned)
__CSC_MIN_MAX_MIXED(long, unsigned long)
__CSC_MIN_MAX_MIXED(long long, unsigned long long)
__CSC_MIN_MAX_MIXED(float, double)
__CSC_MIN_MAX(unsigned, unsigned, unsigned, umin, umax)
__CSC_MIN_MAX(long long, long long, long long, llmin, llmax)
__CSC_MIN_MAX(unsigned long long, unsigned long long, unsigned long long, ullmin, ullmax)
