// Thrust's commonly used containers, pointers, functors, tuples and algorithms. Every <thrust/...> header resolves to
// this one. An algorithm called on the host is work in its policy's stream, which it then waits for.
#pragma once
#pragma clang system_header
#define THRUST_VERSION 300000
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0

#include <cusynccheck_host.h>
#include <cusynccheck_iterators.h>

namespace thrust {
// What an algorithm or a copy from the device yields: input data, like any other.
template <class T> __CSC_ANY T __outcome();
}

#if __has_include(<vector>)
#include <algorithm>
#include <complex>
#include <functional>
#include <iostream>
#include <limits>
#include <system_error>
#include <tuple>
#include <vector>

namespace thrust {
using ::std::complex;
using ::std::get;
using ::std::iterator_traits;
using ::std::make_pair;
using ::std::make_tuple;
using ::std::pair;
using ::std::system_error;
using ::std::tie;
using ::std::tuple;
using ::std::tuple_element;
using ::std::tuple_size;
}
#include "cusynccheck_containers.h"
#endif

namespace thrust {

using namespace ::__csc_functors;
using namespace ::__csc_iterators;

__CSC_FUNCTOR(plus, T, a + b) __CSC_FUNCTOR(minus, T, a - b) __CSC_FUNCTOR(multiplies, T, a * b)
__CSC_FUNCTOR(divides, T, a / b) __CSC_FUNCTOR(modulus, T, a % b)
__CSC_FUNCTOR(bit_and, T, a & b) __CSC_FUNCTOR(bit_or, T, a | b) __CSC_FUNCTOR(bit_xor, T, a ^ b)
__CSC_FUNCTOR(less, bool, a < b) __CSC_FUNCTOR(less_equal, bool, a <= b) __CSC_FUNCTOR(equal_to, bool, a == b)
__CSC_FUNCTOR(greater, bool, a > b) __CSC_FUNCTOR(greater_equal, bool, a >= b) __CSC_FUNCTOR(not_equal_to, bool, a != b)
__CSC_FUNCTOR(logical_and, bool, a && b) __CSC_FUNCTOR(logical_or, bool, a || b)
#define __CSC_UNARY_FUNCTOR(name, expression)                                                                          \
    template <class = void> struct name { template <class T> __CSC_ANY T operator()(T a) const { return expression; } };
__CSC_UNARY_FUNCTOR(identity, a) __CSC_UNARY_FUNCTOR(negate, -a) __CSC_UNARY_FUNCTOR(square, a * a)
__CSC_UNARY_FUNCTOR(logical_not, !a)
template <class Argument, class Result> struct unary_function { typedef Result result_type; };
template <class First, class Second, class Result> struct binary_function { typedef Result result_type; };

template <class T> __CSC_ANY T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> __CSC_ANY T max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> __CSC_ANY void swap(T &a, T &b) {
    T first = a;
    a = b;
    b = first;
}
template <class Iterator> __CSC_ANY ptrdiff_t distance(Iterator first, Iterator last) { return last - first; }

} // namespace thrust

#include "cusynccheck_algorithms.h"

namespace thrust {

// Random numbers

namespace random {
struct default_random_engine {
    __CSC_ANY explicit default_random_engine(unsigned seed = 1) : __state(seed) {}
    __CSC_ANY void seed(unsigned seed = 1) { __state = seed; }
    __CSC_ANY void discard(unsigned long long count) { __state += count; }
    __CSC_ANY unsigned operator()() { return __csc_varying(__state); }
    unsigned __state;
};
typedef default_random_engine minstd_rand, minstd_rand0, ranlux24, ranlux48, taus88;
template <class T = double> struct uniform_real_distribution {
    __CSC_ANY explicit uniform_real_distribution(T = 0, T = 1) {}
    template <class Engine> __CSC_ANY T operator()(Engine &engine) { return engine(); }
};
template <class T = int> using uniform_int_distribution = uniform_real_distribution<T>;
template <class T = double> using normal_distribution = uniform_real_distribution<T>;
} // namespace random
using namespace random;

} // namespace thrust
