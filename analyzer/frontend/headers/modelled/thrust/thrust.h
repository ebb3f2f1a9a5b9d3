// Thrust's commonly used containers, pointers, functors, tuples and algorithms. Every <thrust/...> header resolves to
// this one. An algorithm called on the host waits for its stream; what it reads and writes is not modelled.
#pragma once
#pragma clang system_header
#define THRUST_VERSION 300000
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0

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

// Execution policies

struct __policy {
    __CSC_ANY __policy on(cudaStream_t stream) const { return __policy{stream, waits}; }
    template <class Allocator> __CSC_ANY __policy operator()(Allocator &&) const { return *this; }
    cudaStream_t stream;
    bool waits;
};
constexpr __policy device{nullptr, true}, host{nullptr, false}, seq{nullptr, false};
namespace cuda { constexpr __policy par{nullptr, true}, par_nosync{nullptr, false}; }
namespace system { namespace cuda = ::thrust::cuda; }

inline __host__ void __finish(const __policy &policy) {
    if (policy.waits)
        cudaStreamSynchronize(policy.stream);
}
// With no policy the iterators choose, and raw pointers choose the host.
template <class Iterator> __host__ void __finish(const Iterator &) { cudaStreamSynchronize(0); }
template <class T> __host__ void __finish(T *) {}
template <class Any> __device__ void __finish(const Any &) {}

// Algorithms. A result's type is that of one of the arguments, counted after the policy.

template <int Index, class... Types> struct __nth;
template <int Index, class First, class... Rest> struct __nth<Index, First, Rest...> : __nth<Index - 1, Rest...> {};
template <class First, class... Rest> struct __nth<0, First, Rest...> { typedef First type; };
template <int Index, class... Types> struct __argument : __nth<Index, Types...> {};
template <int Index, class... Types> struct __argument<Index, __policy, Types...> : __nth<Index, Types...> {};
#define __CSC_ARGUMENT(index) typename __argument<index, First, Rest...>::type
#define __CSC_FROM_END(index) typename __nth<sizeof...(Rest) - index, First, Rest...>::type

#define __CSC_ALGORITHM(name, ...)                                                                                     \
    template <class First, class... Rest> __CSC_ANY __VA_ARGS__ name(First first, Rest...) {                           \
        __finish(first);                                                                                               \
        return __outcome<__VA_ARGS__>();                                                                           \
    }
#define __CSC_GIVES_NOTHING(name)                                                                                      \
    template <class First, class... Rest> __CSC_ANY void name(First first, Rest...) { __finish(first); }
#define __CSC_GIVES_BOOL(name) __CSC_ALGORITHM(name, bool)
#define __CSC_GIVES_COUNT(name) __CSC_ALGORITHM(name, ptrdiff_t)
#define __CSC_GIVES_INPUT(name) __CSC_ALGORITHM(name, __CSC_ARGUMENT(0))
#define __CSC_GIVES_THIRD(name) __CSC_ALGORITHM(name, __CSC_ARGUMENT(2))
#define __CSC_GIVES_FOURTH(name) __CSC_ALGORITHM(name, __CSC_ARGUMENT(3))
#define __CSC_GIVES_FIFTH(name) __CSC_ALGORITHM(name, __CSC_ARGUMENT(4))
#define __CSC_GIVES_LAST_BUT_ONE(name) __CSC_ALGORITHM(name, __CSC_FROM_END(1))
__CSC_EACH(__CSC_GIVES_NOTHING, sort, stable_sort, sort_by_key, stable_sort_by_key, fill, uninitialized_fill, sequence,
           generate, tabulate, replace, replace_if, reverse, scatter, scatter_if, shuffle, gather_if)
__CSC_EACH(__CSC_GIVES_BOOL, equal, all_of, any_of, none_of, is_sorted, binary_search)
__CSC_EACH(__CSC_GIVES_COUNT, count, count_if)
__CSC_EACH(__CSC_GIVES_INPUT, for_each, for_each_n, fill_n, generate_n, find, find_if, find_if_not, min_element,
           max_element, lower_bound, upper_bound, unique, remove, remove_if, partition, stable_partition)
__CSC_EACH(__CSC_GIVES_THIRD, copy, copy_n, unique_copy, reverse_copy, remove_copy, inclusive_scan, exclusive_scan,
           transform_inclusive_scan, transform_exclusive_scan, adjacent_difference, swap_ranges, uninitialized_copy)
__CSC_EACH(__CSC_GIVES_FOURTH, gather, transform_reduce, inner_product, inclusive_scan_by_key, exclusive_scan_by_key)
__CSC_EACH(__CSC_GIVES_FIFTH, merge, set_union, set_intersection, set_difference)
__CSC_EACH(__CSC_GIVES_LAST_BUT_ONE, transform, copy_if, remove_copy_if)
__CSC_GIVES_NOTHING(transform_if)

// A reduction has the type of its initial value, if it is given one.
template <class Iterator, class Last, class... More> struct __reduced : __nth<0, More...> {};
template <class Iterator, class Last> struct __reduced<Iterator, Last> { typedef __element<Iterator> type; };
template <class... Types> struct __reduction : __reduced<Types...> {};
template <class... Types> struct __reduction<__policy, Types...> : __reduced<Types...> {};
__CSC_ALGORITHM(reduce, typename __reduction<First, Rest...>::type)

#if __has_include(<vector>)
__CSC_ALGORITHM(minmax_element, pair<__CSC_ARGUMENT(0), __CSC_ARGUMENT(0)>)
__CSC_ALGORITHM(unique_by_key, pair<__CSC_ARGUMENT(0), __CSC_ARGUMENT(2)>)
__CSC_ALGORITHM(unique_by_key_copy, pair<__CSC_ARGUMENT(3), __CSC_ARGUMENT(4)>)
__CSC_ALGORITHM(reduce_by_key, pair<__CSC_ARGUMENT(3), __CSC_ARGUMENT(4)>)
#endif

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
