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
    template <class L, class R>                                                                                        \
    __CSC_ANY typename __csc_if_made_up<Result, L, R>::type operator sign(const L &, const R &) {                      \
        return __csc_unknown<typename __csc_if_made_up<Result, L, R>::type>();                                         \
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

template <class V, class R> __CSC_ANY V __csc_combine(V, R) { return __csc_unknown<V>(); }

#define __CSC_UPDATE(sign)                                                                                             \
    template <class L, class R> __CSC_ANY typename __csc_if_made_up<L &, L, R>::type operator sign(L &left, const R &) { \
        return left = __csc_combine(left, 0);                                                                                           \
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
template <class V, class R = V, class = decltype(V::x), class = decltype(V::y)>
using __csc_vector = __csc_if_real<__csc_if_real<V, V>, R>;
#define __CSC_VECTOR_OPERATOR(sign)                                                                                    \
    template <class V, class R> __CSC_ANY __csc_vector<V, R> operator sign(V left, const R &right) {                   \
        return __csc_combine(left, right);                                                                             \
    }                                                                                                                  \
    template <class V> __CSC_ANY __csc_vector<V> operator sign(double left, V right) {                                 \
        return __csc_combine(right, left);                                                                             \
    }                                                                                                                  \
    template <class V, class R> __CSC_ANY __csc_vector<V, R> &operator sign##=(V &left, const R &right) {              \
        return left = __csc_combine(left, right);                                                                      \
    }
__CSC_VECTOR_OPERATOR(+)
__CSC_VECTOR_OPERATOR(-)
__CSC_VECTOR_OPERATOR(*)
__CSC_VECTOR_OPERATOR(/)
#undef __CSC_VECTOR_OPERATOR
template <class V> __CSC_ANY __csc_vector<V> operator-(V vector) { return __csc_combine(vector, -1.0); }
#endif

// Code that needs guesses mostly lacks a header, and that may have included cuda.h. With the macro undefined,
// `#if CUDA_VERSION >= 9000` would take away every __syncwarp.
#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif
