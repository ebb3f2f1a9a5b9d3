// The computed iterators that CUB and Thrust share. Each is a position and a source that gives the element there.
#pragma once
#pragma clang system_header

#include "cusynccheck_threads.h"

namespace std { struct random_access_iterator_tag; }

namespace __csc_iterators {

template <class T> struct __value { typedef T type; };
template <class T> struct __value<T &> : __value<T> {};
template <class T> struct __value<T &&> : __value<T> {};
template <class T> struct __value<const T> : __value<T> {};

// Self has __at(position).
template <class Self, class Reference> struct __iterator {
    typedef typename __value<Reference>::type value_type;
    typedef Reference reference;
    typedef value_type *pointer;
    typedef ptrdiff_t difference_type;
    typedef ::std::random_access_iterator_tag iterator_category;

    __CSC_ANY Reference operator[](ptrdiff_t n) const { return static_cast<const Self *>(this)->__at(__position + n); }
    __CSC_ANY Reference operator*() const { return (*this)[0]; }
    __CSC_ANY Self &operator+=(ptrdiff_t n) { return __position += n, *static_cast<Self *>(this); }
    __CSC_ANY Self &operator-=(ptrdiff_t n) { return *this += -n; }
    __CSC_ANY Self &operator++() { return *this += 1; }
    __CSC_ANY Self &operator--() { return *this += -1; }
    __CSC_ANY Self operator++(int) { return (*this += 1) - 1; }
    __CSC_ANY Self operator-(ptrdiff_t n) const { return *this + -n; }
    __CSC_ANY Self operator+(ptrdiff_t n) const {
        Self moved = *static_cast<const Self *>(this);
        return moved += n;
    }
    __CSC_ANY ptrdiff_t operator-(const __iterator &other) const { return __position - other.__position; }
    __CSC_ANY bool operator==(const __iterator &other) const { return __position == other.__position; }
    __CSC_ANY bool operator!=(const __iterator &other) const { return __position != other.__position; }
    __CSC_ANY bool operator<(const __iterator &other) const { return __position < other.__position; }

    ptrdiff_t __position = 0;
};

template <class T, class...> struct counting_iterator : __iterator<counting_iterator<T>, T> {
    __CSC_ANY counting_iterator(T first = T()) { this->__position = first; }
    __CSC_ANY T __at(ptrdiff_t position) const { return position; }
};

template <class T, class...> struct constant_iterator : __iterator<constant_iterator<T>, T> {
    __CSC_ANY constant_iterator(T value = T()) : __constant(value) {}
    __CSC_ANY T __at(ptrdiff_t) const { return __constant; }
    T __constant;
};

struct __sink { template <class T> __CSC_ANY void operator=(const T &) const {} };
template <class...> struct discard_iterator : __iterator<discard_iterator<>, __sink> {
    __CSC_ANY discard_iterator(ptrdiff_t = 0) {}
    __CSC_ANY __sink __at(ptrdiff_t) const { return __sink(); }
};

// Host code cannot name the result of a device functor; the element's own type stands in there.
template <class Function, class Element>
__CSC_ANY auto __result(int) -> decltype(__csc_declval<Function &>()(__csc_declval<Element>()));
template <class Function, class Element> __CSC_ANY Element __result(long);
template <class Base> using __element = typename __value<decltype(__csc_declval<Base>()[0])>::type;

template <class Function, class Base, class T = decltype(__result<Function, __element<Base>>(0)), class...>
struct transform_iterator : __iterator<transform_iterator<Function, Base, T>, T> {
    __CSC_ANY transform_iterator(Base base, Function function = Function()) : __base(base), __function(function) {}
    __CSC_ANY T __at(ptrdiff_t position) const { return __function(__base[position]); }
    Base __base;
    mutable Function __function;
};

template <class Base, class Indices>
struct permutation_iterator : __iterator<permutation_iterator<Base, Indices>, decltype(__csc_declval<Base>()[0])> {
    __CSC_ANY permutation_iterator(Base base, Indices indices) : __base(base), __indices(indices) {}
    __CSC_ANY decltype(__csc_declval<Base>()[0]) __at(ptrdiff_t position) const { return __base[__indices[position]]; }
    Base __base;
    Indices __indices;
};

template <class Base> struct reverse_iterator : __iterator<reverse_iterator<Base>, decltype(__csc_declval<Base>()[0])> {
    __CSC_ANY reverse_iterator(Base end) : __end(end) {}
    __CSC_ANY decltype(__csc_declval<Base>()[0]) __at(ptrdiff_t position) const { return __end[-1 - position]; }
    Base __end;
};

template <class T> __CSC_ANY counting_iterator<T> make_counting_iterator(T first) { return first; }
template <class T> __CSC_ANY constant_iterator<T> make_constant_iterator(T value) { return value; }
inline __CSC_ANY discard_iterator<> make_discard_iterator(ptrdiff_t = 0) { return 0; }
template <class Base> __CSC_ANY reverse_iterator<Base> make_reverse_iterator(Base end) { return end; }
template <class Base, class Function>
__CSC_ANY transform_iterator<Function, Base> make_transform_iterator(Base base, Function function) {
    return {base, function};
}
template <class Base, class Indices>
__CSC_ANY permutation_iterator<Base, Indices> make_permutation_iterator(Base base, Indices indices) {
    return {base, indices};
}

} // namespace __csc_iterators

namespace cuda { using namespace ::__csc_iterators; }
