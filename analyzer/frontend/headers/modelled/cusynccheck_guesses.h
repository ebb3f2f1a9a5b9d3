// What the declarations that recovery makes up are built from.
#pragma once

#if __cplusplus >= 201703L
#define __CSC_VALUE auto
#else
#define __CSC_VALUE long
#endif

struct __csc_made_up;

template <class Result, class Left, class Right,
          bool = __is_convertible_to(Left *, const __csc_made_up *) || __is_convertible_to(Right *, const __csc_made_up *)>
struct __csc_if_made_up {};
template <class Result, class Left, class Right> struct __csc_if_made_up<Result, Left, Right, true> {
    typedef Result type;
};

template <class Result, class T>
using __csc_if_real = typename __csc_if_made_up<Result, T, T, !__is_convertible_to(T *, const __csc_made_up *)>::type;

// The base of every made-up class. It converts to anything and takes any operator, giving a value that is not known.
struct __csc_made_up {
    template <class T, class = __csc_if_real<T, T>> __CSC_ANY operator T() const { return __csc_unknown<T>(); }
};

// The result of a made-up function. Recovery defines it, with the members that the code asks of it.
struct __csc_any;

#define __CSC_OPERATOR(sign, Result)                                                                                   \
    template <class Lhs, class Rhs>                                                                                    \
    __CSC_ANY typename __csc_if_made_up<Result, Lhs, Rhs>::type operator sign(const Lhs &, const Rhs &) {              \
        return __csc_unknown<typename __csc_if_made_up<Result, Lhs, Rhs>::type>();                                     \
    }
__CSC_OPERATOR(+, __csc_any)
__CSC_OPERATOR(-, __csc_any)
__CSC_OPERATOR(*, __csc_any)
__CSC_OPERATOR(/, __csc_any)
__CSC_OPERATOR(%, __csc_any)
__CSC_OPERATOR(&, __csc_any)
__CSC_OPERATOR(|, __csc_any)
__CSC_OPERATOR(^, __csc_any)
__CSC_OPERATOR(<<, __csc_any)
__CSC_OPERATOR(>>, __csc_any)
__CSC_OPERATOR(==, bool)
__CSC_OPERATOR(!=, bool)
__CSC_OPERATOR(<, bool)
__CSC_OPERATOR(<=, bool)
__CSC_OPERATOR(>, bool)
__CSC_OPERATOR(>=, bool)
#undef __CSC_OPERATOR

template <class Vec, class Rhs> __CSC_ANY Vec __csc_combine(Vec, Rhs) { return __csc_unknown<Vec>(); }

#define __CSC_UPDATE(sign)                                                                                             \
    template <class Lhs, class Rhs>                                                                                    \
    __CSC_ANY typename __csc_if_made_up<Lhs &, Lhs, Rhs>::type operator sign(Lhs &left, const Rhs &) {                 \
        return left = __csc_combine(left, 0);                                                                          \
    }
__CSC_UPDATE(+=)
__CSC_UPDATE(-=)
__CSC_UPDATE(*=)
__CSC_UPDATE(/=)
__CSC_UPDATE(|=)
__CSC_UPDATE(&=)
#undef __CSC_UPDATE

// A value that converts to anything would fit all of CUDA's overloads of these equally well.
#define __CSC_EXTREME(name)                                                                                            \
    template <class T> __CSC_ANY __csc_if_real<T, T> name(T, const __csc_made_up &) { return __csc_unknown<T>(); }     \
    template <class T> __CSC_ANY __csc_if_real<T, T> name(const __csc_made_up &, T) { return __csc_unknown<T>(); }
__CSC_EXTREME(min)
__CSC_EXTREME(max)
#undef __CSC_EXTREME

// Arithmetic on CUDA's vector types, which projects define in a header of their own. As templates, these give way to
// any that the project does define.
#ifdef __CSC_VECTOR_OPERATORS
template <class Vec, class Rhs = Vec, class = decltype(Vec::x), class = decltype(Vec::y)>
using __csc_vector = __csc_if_real<__csc_if_real<Vec, Vec>, Rhs>;
#define __CSC_VECTOR_OPERATOR(sign)                                                                                    \
    template <class Vec, class Rhs> __CSC_ANY __csc_vector<Vec, Rhs> operator sign(Vec left, const Rhs &right) {       \
        return __csc_combine(left, right);                                                                             \
    }                                                                                                                  \
    template <class Vec> __CSC_ANY __csc_vector<Vec> operator sign(double left, Vec right) {                           \
        return __csc_combine(right, left);                                                                             \
    }                                                                                                                  \
    template <class Vec, class Rhs> __CSC_ANY __csc_vector<Vec, Rhs> &operator sign##=(Vec &left, const Rhs &right) {  \
        return left = __csc_combine(left, right);                                                                      \
    }
__CSC_VECTOR_OPERATOR(+)
__CSC_VECTOR_OPERATOR(-)
__CSC_VECTOR_OPERATOR(*)
__CSC_VECTOR_OPERATOR(/)
#undef __CSC_VECTOR_OPERATOR
template <class Vec> __CSC_ANY __csc_vector<Vec> operator-(Vec vector) { return __csc_combine(vector, -1.0); }
#endif

// Code that needs guesses mostly lacks a header, and that may have included cuda.h. With the macro undefined,
// `#if CUDA_VERSION >= 9000` would take away every __syncwarp.
#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif
