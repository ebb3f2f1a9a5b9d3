// Thrust's pointers and vectors. Device code goes straight through a device_ptr; on the host each access is a blocking
// copy, and so no access by the host at all.
#pragma once
#pragma clang system_header

namespace thrust {

template <class T> struct device_ptr;

// A blocking copy or fill in the default stream.
inline void __read_now(const volatile void *address, size_t bytes = 0) {
    __csc_work(0), __csc_work_reads(address, bytes), cudaStreamSynchronize(0);
}
inline void __write_now(const volatile void *address, size_t bytes = 0) {
    __csc_work(0), __csc_work_writes(address, bytes), cudaStreamSynchronize(0);
}

template <class T> struct device_reference {
    typedef typename __csc_iterators::__value<T>::type value_type;
    __CSC_ANY device_ptr<T> operator&() const { return device_ptr<T>(__address); }
    operator value_type() const { return __read_now(__address, 1), __outcome<value_type>(); }
#define __CSC_ASSIGN(operation)                                                                                        \
    const device_reference &operator operation(const value_type &) const { return __write_now(__address, 1), *this; }
    __CSC_EACH(__CSC_ASSIGN, =, +=, -=, *=, /=)
    T *__address;
};

} // namespace thrust

namespace __csc_iterators {
template <class T> struct __value<thrust::device_reference<T>> : __value<T> {};
}

namespace __csc_host {
template <class T> struct __buffer<thrust::device_ptr<T>> {
    static __CSC_ANY const volatile void *__of(const thrust::device_ptr<T> &pointer) { return pointer.__address; }
};
}

namespace thrust {

template <class T> struct device_ptr {
    typedef typename __csc_iterators::__value<T>::type value_type;
    typedef device_reference<T> reference;
    typedef device_ptr pointer;
    typedef ptrdiff_t difference_type;
    typedef ::std::random_access_iterator_tag iterator_category;

    __CSC_ANY device_ptr(decltype(nullptr) = nullptr) : __address(nullptr) {}
    template <class U> __CSC_ANY explicit device_ptr(U *address) : __address((T *)address) {}
    template <class U> __CSC_ANY device_ptr(device_ptr<U> other) : __address((T *)other.get()) {}
    __CSC_ANY T *get() const { return __address; }
    __CSC_ANY explicit operator bool() const { return __address; }
    template <class U = T> __device__ U &operator[](ptrdiff_t n) const { return __address[n]; }
    template <class U = T> __host__ device_reference<U> operator[](ptrdiff_t n) const { return {__address + n}; }
    template <class U = T> __device__ U &operator*() const { return *__address; }
    template <class U = T> __host__ device_reference<U> operator*() const { return {__address}; }
    __CSC_ANY device_ptr operator+(ptrdiff_t n) const { return device_ptr(__address + n); }
    __CSC_ANY device_ptr operator-(ptrdiff_t n) const { return device_ptr(__address - n); }
    __CSC_ANY device_ptr &operator+=(ptrdiff_t n) { return __address += n, *this; }
    __CSC_ANY device_ptr &operator++() { return *this += 1; }
    __CSC_ANY device_ptr &operator--() { return *this += -1; }
    __CSC_ANY device_ptr operator++(int) { return device_ptr(__address++); }
    __CSC_ANY ptrdiff_t operator-(device_ptr other) const { return __address - other.__address; }
    __CSC_ANY bool operator==(device_ptr other) const { return __address == other.__address; }
    __CSC_ANY bool operator!=(device_ptr other) const { return __address != other.__address; }
    __CSC_ANY bool operator<(device_ptr other) const { return __address < other.__address; }

    T *__address;
};

template <class T> __CSC_ANY T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> __CSC_ANY T *raw_pointer_cast(T *pointer) { return pointer; }
template <class T> __CSC_ANY device_ptr<T> device_pointer_cast(T *pointer) { return device_ptr<T>(pointer); }
template <class T> device_ptr<T> device_malloc(size_t count) {
    T *address;
    cudaMalloc((void **)&address, count * sizeof(T));
    return device_ptr<T>(address);
}
inline device_ptr<void> device_malloc(size_t bytes) { return device_malloc<char>(bytes); }
inline void device_free(device_ptr<void> pointer) { cudaFree(pointer.get()); }

// Every constructor that makes elements waits until they are filled. Copies are deep, so no buffer is freed twice, and
// all that matters of the destructor is that cudaFree waits.
template <class T, class Allocator = void> class device_vector {
    void __allocate(size_t count) { __data = device_malloc<T>(count).get(), __count = count; }
    void __fill(size_t count) { __allocate(count), __write_now(__data); }
    T *__data;
    size_t __count;

public:
    typedef T value_type;
    typedef size_t size_type;
    typedef device_ptr<T> iterator, pointer;
    typedef device_ptr<const T> const_iterator, const_pointer;

    device_vector() { __allocate(0); }
    explicit device_vector(size_t count) { __fill(count); }
    device_vector(size_t count, const T &) { __fill(count); }
    device_vector(::std::initializer_list<T> values) { __fill(values.size()); }
    device_vector(const device_vector &other) { __read_now(other.__data), __fill(other.size()); }
    device_vector(device_vector &&other) : __data(other.__data), __count(other.__count) { other.__data = nullptr; }
    ~device_vector() {
        if (__data)
            cudaDeviceSynchronize();
    }
    template <class Vector, class = typename Vector::value_type, class = typename Vector::size_type>
    device_vector(const Vector &other) { __fill(other.size()); }
    template <class Iterator, class = decltype(*Iterator(__csc_declval<Iterator>()))>
    device_vector(Iterator, Iterator) { __fill(__outcome<size_t>()); }
    device_vector &operator=(const device_vector &other) {
        return __read_now(other.__data), __write_now(__data), __count = other.__count, *this;
    }

    size_t size() const { return __count; }
    size_t capacity() const { return __count; }
    bool empty() const { return __count == 0; }
    pointer data() const { return pointer(__data); }
    iterator begin() const { return data(); }
    iterator end() const { return data() + __count; }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    __csc_iterators::reverse_iterator<iterator> rbegin() const { return end(); }
    __csc_iterators::reverse_iterator<iterator> rend() const { return begin(); }
    device_reference<T> operator[](size_t n) const { return {__data + n}; }
    device_reference<T> front() const { return {__data}; }
    device_reference<T> back() const { return {__data + __count - 1}; }
    template <class... Value> void resize(size_t count, const Value &...) { cudaStreamSynchronize(0), __count = count; }
#define __CSC_RESIZES(name) template <class... Arguments> void name(Arguments &&...) { resize(__outcome<size_t>()); }
    __CSC_EACH(__CSC_RESIZES, clear, reserve, shrink_to_fit, push_back, pop_back, assign, insert, erase)
    void swap(device_vector &other) { ::std::swap(__data, other.__data), ::std::swap(__count, other.__count); }
};

template <class T, class Allocator = void> struct host_vector : ::std::vector<T> {
    using ::std::vector<T>::vector;
    host_vector() {}
    host_vector(const ::std::vector<T> &other) : ::std::vector<T>(other) {}
    template <class U, class A> host_vector(const device_vector<U, A> &other) : ::std::vector<T>(other.size()) {
        __read_now(other.data().get());
    }
};

template <class Iterators> struct zip_iterator;
template <class... Iterators>
struct zip_iterator<tuple<Iterators...>>
    : __csc_iterators::__iterator<zip_iterator<tuple<Iterators...>>, tuple<__csc_iterators::__element<Iterators>...>> {
    __CSC_ANY zip_iterator(tuple<Iterators...> iterators) : __iterators(iterators) {}
    __CSC_ANY tuple<__csc_iterators::__element<Iterators>...> __at(ptrdiff_t) const;
    __CSC_ANY tuple<Iterators...> get_iterator_tuple() const { return __iterators; }
    tuple<Iterators...> __iterators;
};
template <class... Iterators>
__CSC_ANY zip_iterator<tuple<Iterators...>> make_zip_iterator(tuple<Iterators...> iterators) { return iterators; }
template <class... Iterators> __CSC_ANY zip_iterator<tuple<Iterators...>> make_zip_iterator(Iterators... iterators) {
    return tuple<Iterators...>(iterators...);
}

} // namespace thrust
