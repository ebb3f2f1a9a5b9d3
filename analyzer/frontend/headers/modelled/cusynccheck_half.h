// What the two 16-bit float formats have in common. Their arithmetic is opaque, but whatever takes a reference has a
// body, so that an element in shared memory is seen to be read or written.
#pragma once
#pragma clang system_header

// The scalar T, and its pair T2.
#define __CSC_HALF_TYPES(T, T2)                                                                                        \
    struct __align__(2) T##_raw { unsigned short x; };                                                                 \
    struct __align__(4) T2##_raw { unsigned short x, y; };                                                             \
    struct __align__(2) T {                                                                                            \
        T() = default;                                                                                                 \
        __CSC_ANY constexpr T(const T##_raw &raw) : __x(raw.x) {}                                                      \
        __CSC_ANY operator T##_raw() const volatile { return {__x}; }                                                  \
        __CSC_ANY operator T##_raw() const { return {__x}; }                                                           \
        __CSC_ANY T &operator=(const T##_raw &raw) { return __x = raw.x, *this; }                                      \
        __CSC_ANY volatile T &operator=(const T##_raw &raw) volatile { return __x = raw.x, *this; }                    \
        __CSC_HALF_CONVERSIONS(T)                                                                                      \
        unsigned short __x;                                                                                            \
    };                                                                                                                 \
    struct __align__(4) T2 {                                                                                           \
        T2() = default;                                                                                                \
        __CSC_ANY constexpr T2(const T &low, const T &high) : x(low), y(high) {}                                       \
        __CSC_ANY T2(const T2##_raw &raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                                    \
        __CSC_ANY operator T2##_raw() const { return {x.__x, y.__x}; }                                                 \
        T x, y;                                                                                                        \
    };

__CSC_ANY unsigned short __csc_to_half(double);
__CSC_ANY float __csc_from_half(unsigned short);
#define __CSC_HALF_NUMBER(T, Number)                                                                                   \
    __CSC_ANY T(Number value) : __x(__csc_to_half(value)) {}                                                           \
    __CSC_ANY T &operator=(Number value) { return __x = __csc_to_half(value), *this; }
#define __CSC_HALF_TO(Number) __CSC_ANY operator Number() const { return __csc_from_half(__x); }
#define __CSC_ALL_HALF_CONVERSIONS(T)                                                                                  \
    __CSC_HALF_NUMBER(T, float) __CSC_HALF_NUMBER(T, double) __CSC_HALF_NUMBER(T, short)                               \
    __CSC_HALF_NUMBER(T, unsigned short) __CSC_HALF_NUMBER(T, int) __CSC_HALF_NUMBER(T, unsigned)                      \
    __CSC_HALF_NUMBER(T, long) __CSC_HALF_NUMBER(T, unsigned long) __CSC_HALF_NUMBER(T, long long)                     \
    __CSC_HALF_NUMBER(T, __CSC_ULL)                                                                                    \
    __CSC_EACH(__CSC_HALF_TO, float, bool, char, signed char, unsigned char, short, unsigned short, int, unsigned,     \
               long, unsigned long, long long, __CSC_ULL)

#define __CSC_HALF_ARITHMETIC(T, sign)                                                                                 \
    __CSC_ANY T __csc_combine(T, T, char);                                                                             \
    inline __CSC_ANY T operator sign(const T &a, const T &b) { return __csc_combine(a, b, (#sign)[0]); }               \
    inline __CSC_ANY T &operator sign##=(T &a, const T &b) { return a = a sign b; }
#define __CSC_HALF_STEP(T, sign)                                                                                       \
    inline __CSC_ANY T &operator sign##sign(T &a) { return a = __csc_combine(a, T(), (#sign)[0]); }                    \
    inline __CSC_ANY T operator sign##sign(T &a, int) { T old = a; return sign##sign a, old; }
#define __CSC_HALF_COMPARISON(T, sign)                                                                                 \
    __CSC_ANY float __csc_difference(T, T);                                                                            \
    inline __CSC_ANY bool operator sign(const T &a, const T &b) { return __csc_difference(a, b) sign 0; }
#define __CSC_HALF_OPERATORS(T)                                                                                        \
    __CSC_HALF_ARITHMETIC(T, +) __CSC_HALF_ARITHMETIC(T, -) __CSC_HALF_ARITHMETIC(T, *) __CSC_HALF_ARITHMETIC(T, /)    \
    __CSC_HALF_COMPARISON(T, ==) __CSC_HALF_COMPARISON(T, !=) __CSC_HALF_COMPARISON(T, <)                              \
    __CSC_HALF_COMPARISON(T, >) __CSC_HALF_COMPARISON(T, <=) __CSC_HALF_COMPARISON(T, >=)                              \
    __CSC_HALF_STEP(T, +) __CSC_HALF_STEP(T, -)                                                                        \
    inline __CSC_ANY T operator+(const T &a) { return a; }                                                             \
    inline __CSC_ANY T operator-(const T &a) { return __csc_combine(a, a, 'n'); }

// These families are over __CSC_H and __CSC_H2, which the including header defines.
#define __CSC_HALF_MATH(name) __device__ __CSC_H h##name(__CSC_H); __device__ __CSC_H2 h2##name(__CSC_H2);
#define __CSC_HALF_UNARY(name) __CSC_ANY __CSC_H __h##name(__CSC_H); __CSC_ANY __CSC_H2 __h##name##2(__CSC_H2);
#define __CSC_HALF_SUFFIXED(name, suffix)                                                                              \
    __CSC_ANY __CSC_H __h##name##suffix(__CSC_H, __CSC_H); __CSC_ANY __CSC_H2 __h##name##2##suffix(__CSC_H2, __CSC_H2);
#define __CSC_HALF_BINARY(name)                                                                                        \
    __CSC_HALF_SUFFIXED(name, ) __CSC_HALF_SUFFIXED(name, _sat) __CSC_HALF_SUFFIXED(name, _rn)
#define __CSC_HALF_EXTREME(name) __CSC_HALF_SUFFIXED(name, ) __CSC_HALF_SUFFIXED(name, _nan)
#define __CSC_HALF_FMA(suffix)                                                                                         \
    __device__ __CSC_H __hfma##suffix(__CSC_H, __CSC_H, __CSC_H);                                                      \
    __device__ __CSC_H2 __hfma2##suffix(__CSC_H2, __CSC_H2, __CSC_H2);
#define __CSC_HALF_TEST(name)                                                                                          \
    __CSC_ANY bool __h##name(__CSC_H, __CSC_H), __hb##name##2(__CSC_H2, __CSC_H2);                                     \
    __CSC_ANY __CSC_H2 __h##name##2(__CSC_H2, __CSC_H2); __CSC_ANY unsigned __h##name##2_mask(__CSC_H2, __CSC_H2);
#define __CSC_HALF_INTEGER(T, name, Integer, integer)                                                                  \
    __CSC_ROUNDED(Integer, __##name##2##integer, T) __CSC_ROUNDED(T, __##integer##2##name, Integer)

// `name` is how function names spell the scalar, and `pair` the pair.
#define __CSC_HALF_FUNCTIONS(T, T2, name, pair)                                                                        \
    __CSC_EACH(__CSC_HALF_MATH, sqrt, rsqrt, rcp, exp, exp2, exp10, log, log2, log10, sin, cos, tanh, tanh_approx)     \
    __CSC_EACH(__CSC_HALF_MATH, ceil, floor, trunc, rint)                                                              \
    __CSC_EACH(__CSC_HALF_UNARY, abs, neg) __CSC_EACH(__CSC_HALF_BINARY, add, sub, mul)                                \
    __CSC_EACH(__CSC_HALF_EXTREME, min, max) __CSC_HALF_FMA() __CSC_HALF_FMA(_sat) __CSC_HALF_FMA(_relu)               \
    __CSC_EACH(__CSC_HALF_TEST, eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu)                                  \
    __CSC_HALF_INTEGER(T, name, short, short) __CSC_HALF_INTEGER(T, name, unsigned short, ushort)                      \
    __CSC_HALF_INTEGER(T, name, int, int) __CSC_HALF_INTEGER(T, name, unsigned, uint)                                  \
    __CSC_HALF_INTEGER(T, name, long long, ll) __CSC_HALF_INTEGER(T, name, __CSC_ULL, ull)                             \
    __CSC_ANY signed char __##name##2char_rz(T); __CSC_ANY unsigned char __##name##2uchar_rz(T);                       \
    __CSC_ROUNDED(T, __float2##name, float)                                                                            \
    __CSC_ANY T __float2##name(float), __double2##name(double), __low2##name(T2), __high2##name(T2), __hdiv(T, T);     \
    __CSC_ANY T __short_as_##name(short), __ushort_as_##name(unsigned short);                                          \
    __CSC_ANY short __##name##_as_short(T); __CSC_ANY unsigned short __##name##_as_ushort(T);                          \
    __CSC_ANY float __##name##2float(T), __low2float(T2), __high2float(T2); __CSC_ANY float2 __##pair##2float2(T2);    \
    __CSC_ANY T2 __float2##pair##_rn(float), __floats2##pair##_rn(float, float), __float22##pair##_rn(float2);         \
    __CSC_ANY T2 __##name##2##pair(T), __halves2##pair(T, T), make_##pair(T, T), __low2##pair(T2), __high2##pair(T2);  \
    __CSC_ANY T2 __lows2##pair(T2, T2), __highs2##pair(T2, T2), __lowhigh2highlow(T2), __h2div(T2, T2), __hisnan2(T2); \
    __CSC_ANY bool __hisnan(T); __CSC_ANY int __hisinf(T); __device__ T2 __hcmadd(T2, T2, T2);                         \
    __CSC_SHUFFLES(T) __CSC_SHUFFLES(T2) __device__ T atomicAdd(T *, T); __device__ T2 atomicAdd(T2 *, T2);
