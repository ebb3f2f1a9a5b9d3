// Thrust's execution policies and algorithms, as the buffers that they read and write and the stream that they run in.
#pragma once
#pragma clang system_header

namespace __csc_host {
template <class Function, class Base, class... More>
struct __buffer<__csc_iterators::transform_iterator<Function, Base, More...>> {
    template <class Iterator> static __CSC_ANY const volatile void *__of(const Iterator &iterator) {
        return iterator.__position ? nullptr : __buffer<Base>::__of(iterator.__base);
    }
};
}

namespace thrust {

struct __policy {
    __CSC_ANY __policy on(cudaStream_t chosen) const { return __policy{chosen, is_on_host, waits}; }
    template <class Allocator> __CSC_ANY __policy operator()(Allocator &&) const { return *this; }
    cudaStream_t stream;
    bool is_on_host, waits;
};
constexpr __policy device{nullptr, false, true}, host{nullptr, true, false}, seq{nullptr, true, false};
namespace cuda { constexpr __policy par{nullptr, false, true}, par_nosync{nullptr, false, false}; }
namespace system { namespace cuda = ::thrust::cuda; }

// With no policy the iterators choose: raw pointers choose the host, and any class may be the device's.
template <class T, class = void> struct __may_be_on_device { enum { value = false }; };
template <class T> struct __may_be_on_device<T, decltype(void((typename T::iterator_category *)nullptr))> {
    enum { value = true };
};

// Bit i of a mask stands for argument i after the policy. An algorithm whose result depends on the data always waits.
template <class... Arguments>
__CSC_ANY void __run_under(const __policy &policy, unsigned reads, unsigned writes, bool has_result,
                           const Arguments &...arguments) {
    if (!policy.is_on_host)
        __csc_work(policy.stream);
    __CSC_FOR_PACK(::__csc_host::__use(reads, writes, policy.is_on_host, arguments))
    if (!policy.is_on_host && (policy.waits || has_result))
        __csc_work_wait(policy.stream);
}

template <class First, bool = __is_base_of(__policy, First)> struct __runner {
    template <class... Rest> static __CSC_ANY void __run(unsigned reads, unsigned writes, bool, const Rest &...rest) {
        bool is_on_device = false;
        __CSC_FOR_PACK(is_on_device = is_on_device || __may_be_on_device<Rest>::value)
        __run_under(__policy{nullptr, !is_on_device, true}, reads, writes, true, rest...);
    }
    enum { __first_operand = 0 };
};
template <class First> struct __runner<First, true> {
    template <class... Rest>
    static __CSC_ANY void __run(unsigned reads, unsigned writes, bool has_result, const __policy &policy,
                                const Rest &...rest) {
        __run_under(policy, reads, writes, has_result, rest...);
    }
    enum { __first_operand = 1 };
};

// A result's type is that of one of the arguments, counted after the policy.
template <int Index, class... Types> struct __nth;
template <int Index, class First, class... Rest> struct __nth<Index, First, Rest...> : __nth<Index - 1, Rest...> {};
template <class First, class... Rest> struct __nth<0, First, Rest...> { typedef First type; };
#define __CSC_ARGUMENT(index) typename __nth<index + __runner<First>::__first_operand, First, Rest...>::type
#define __CSC_LAST_BUT_ONE typename __nth<sizeof...(Rest) - 1, First, Rest...>::type
#define __CSC_BIT_OF_LAST_BUT_ONE (1u << (sizeof...(Rest) - 1 - __runner<First>::__first_operand))

#define __CSC_ALGORITHM(name, reads, writes, has_result, ...)                                                          \
    template <class First, class... Rest> __CSC_ANY __VA_ARGS__ name(First first, Rest... rest) {                      \
        __runner<First>::__run(reads, writes, has_result, first, rest...);                                             \
        return __outcome<__VA_ARGS__>();                                                                               \
    }
#define __CSC_CHANGES(name) __CSC_ALGORITHM(name, 0, 1, false, void)
#define __CSC_CHANGES_COUNTED(name) __CSC_ALGORITHM(name, 0, 1, false, __CSC_ARGUMENT(0))
#define __CSC_CHANGES_BY_KEY(name) __CSC_ALGORITHM(name, 0, 1 | 4, false, void)
#define __CSC_COMPACTS(name) __CSC_ALGORITHM(name, 0, 1, true, __CSC_ARGUMENT(0))
#define __CSC_TESTS(name) __CSC_ALGORITHM(name, 1, 0, true, bool)
#define __CSC_COUNTS(name) __CSC_ALGORITHM(name, 1, 0, true, ptrdiff_t)
#define __CSC_FINDS(name) __CSC_ALGORITHM(name, 1, 0, true, __CSC_ARGUMENT(0))
#define __CSC_VISITS(name) __CSC_ALGORITHM(name, 1, 0, false, __CSC_ARGUMENT(0))
#define __CSC_WRITES_THIRD(name) __CSC_ALGORITHM(name, 1, 4, false, __CSC_ARGUMENT(2))
#define __CSC_SELECTS_INTO_THIRD(name) __CSC_ALGORITHM(name, 1, 4, true, __CSC_ARGUMENT(2))
#define __CSC_WRITES_FOURTH(name) __CSC_ALGORITHM(name, 1 | 4, 8, false, __CSC_ARGUMENT(3))
#define __CSC_MERGES(name) __CSC_ALGORITHM(name, 1 | 4, 16, true, __CSC_ARGUMENT(4))
#define __CSC_SELECTS(name) __CSC_ALGORITHM(name, 1 | 4, __CSC_BIT_OF_LAST_BUT_ONE, true, __CSC_LAST_BUT_ONE)
__CSC_EACH(__CSC_CHANGES, sort, stable_sort, fill, uninitialized_fill, sequence, generate, tabulate, replace,
           replace_if, reverse, shuffle)
__CSC_EACH(__CSC_CHANGES_COUNTED, fill_n, generate_n)
__CSC_EACH(__CSC_CHANGES_BY_KEY, sort_by_key, stable_sort_by_key)
__CSC_EACH(__CSC_COMPACTS, unique, remove, remove_if, partition, stable_partition)
__CSC_EACH(__CSC_TESTS, equal, all_of, any_of, none_of, is_sorted, binary_search)
__CSC_EACH(__CSC_COUNTS, count, count_if)
__CSC_EACH(__CSC_FINDS, find, find_if, find_if_not, min_element, max_element, lower_bound, upper_bound)
__CSC_EACH(__CSC_VISITS, for_each, for_each_n)
__CSC_EACH(__CSC_WRITES_THIRD, copy, copy_n, reverse_copy, inclusive_scan, exclusive_scan, transform_inclusive_scan,
           transform_exclusive_scan, adjacent_difference, swap_ranges, uninitialized_copy)
__CSC_EACH(__CSC_SELECTS_INTO_THIRD, unique_copy, remove_copy)
__CSC_EACH(__CSC_WRITES_FOURTH, gather, inclusive_scan_by_key, exclusive_scan_by_key)
__CSC_EACH(__CSC_MERGES, merge, set_union, set_intersection, set_difference)
__CSC_EACH(__CSC_SELECTS, copy_if, remove_copy_if)
__CSC_ALGORITHM(transform, 1 | 4, __CSC_BIT_OF_LAST_BUT_ONE, false, __CSC_LAST_BUT_ONE)
__CSC_ALGORITHM(transform_if, 1, 0, false, void)
__CSC_ALGORITHM(scatter, 1 | 4, 8, false, void)
__CSC_ALGORITHM(scatter_if, 1 | 4 | 8, 16, false, void)
__CSC_ALGORITHM(gather_if, 1 | 4 | 8, 16, false, void)
__CSC_ALGORITHM(transform_reduce, 1, 0, true, __CSC_ARGUMENT(3))
__CSC_ALGORITHM(inner_product, 1 | 4, 0, true, __CSC_ARGUMENT(3))

// A reduction has the type of its initial value, if it is given one.
template <class Iterator, class Last, class... More> struct __reduced : __nth<0, More...> {};
template <class Iterator, class Last> struct __reduced<Iterator, Last> { typedef __element<Iterator> type; };
template <int Skipped, class... Types> struct __reduction : __reduced<Types...> {};
template <class Policy, class... Types> struct __reduction<1, Policy, Types...> : __reduced<Types...> {};
__CSC_ALGORITHM(reduce, 1, 0, true, typename __reduction<__runner<First>::__first_operand, First, Rest...>::type)

#if __has_include(<vector>)
__CSC_ALGORITHM(minmax_element, 1, 0, true, pair<__CSC_ARGUMENT(0), __CSC_ARGUMENT(0)>)
__CSC_ALGORITHM(unique_by_key, 0, 1 | 4, true, pair<__CSC_ARGUMENT(0), __CSC_ARGUMENT(2)>)
__CSC_ALGORITHM(unique_by_key_copy, 1 | 4, 8 | 16, true, pair<__CSC_ARGUMENT(3), __CSC_ARGUMENT(4)>)
__CSC_ALGORITHM(reduce_by_key, 1 | 4, 8 | 16, true, pair<__CSC_ARGUMENT(3), __CSC_ARGUMENT(4)>)
#endif

} // namespace thrust
