// RMM's streams and buffers. A buffer is allocated and freed in the order of its stream, as RMM's resources promise.
#pragma once
#pragma clang system_header

#define RMM_CUDA_TRY(...) ((void)(__VA_ARGS__))

namespace rmm {

struct cuda_stream_view {
    constexpr cuda_stream_view(cudaStream_t stream = nullptr) : __stream(stream) {}
    constexpr operator cudaStream_t() const { return __stream; }
    constexpr cudaStream_t value() const { return __stream; }
    constexpr cudaStream_t get() const { return __stream; }
    bool is_default() const { return !__stream; }
    void synchronize() const { cudaStreamSynchronize(__stream); }
    void synchronize_no_throw() const { synchronize(); }
    cudaStream_t __stream;
};
constexpr cuda_stream_view cuda_stream_default{};
const cuda_stream_view cuda_stream_legacy{cudaStreamLegacy}, cuda_stream_per_thread{cudaStreamPerThread};

struct cuda_stream {
    enum class flags : unsigned { sync_default = cudaStreamDefault, non_blocking = cudaStreamNonBlocking };
    cuda_stream(flags kind = flags::sync_default) { cudaStreamCreateWithFlags(&__stream, (unsigned)kind); }
    operator cuda_stream_view() const { return __stream; }
    explicit operator cudaStream_t() const { return __stream; }
    cuda_stream_view view() const { return __stream; }
    cudaStream_t value() const { return __stream; }
    void synchronize() const { cudaStreamSynchronize(__stream); }
    cudaStream_t __stream;
};

// One stream stands for all of a pool's.
struct cuda_stream_pool {
    explicit cuda_stream_pool(size_t = 16, cuda_stream::flags kind = cuda_stream::flags::sync_default) : __streams(kind) {}
    cuda_stream_view get_stream(size_t = 0) const { return __streams; }
    size_t get_pool_size() const;
    cuda_stream __streams;
};

namespace mr {
struct device_memory_resource {
    void *allocate(size_t bytes, cuda_stream_view stream = cuda_stream_view()) {
        void *data;
        cudaMallocAsync(&data, bytes, stream.__stream);
        return data;
    }
    void deallocate(void *data, size_t, cuda_stream_view stream = cuda_stream_view()) {
        cudaFreeAsync(data, stream.__stream);
    }
};
}
struct device_async_resource_ref {
    device_async_resource_ref() {}
    template <class Resource> device_async_resource_ref(const Resource &) {}
};
namespace mr {
device_memory_resource *get_current_device_resource();
device_async_resource_ref get_current_device_resource_ref();
}

struct __exec_policy : thrust::__policy {
    __exec_policy(cudaStream_t chosen, bool does_wait) : thrust::__policy{chosen, false, does_wait} {}
    // Before RMM 0.18, a policy was written exec_policy(stream)->on(stream).
    const thrust::__policy *operator->() const { return this; }
};
struct exec_policy : __exec_policy {
    exec_policy(cuda_stream_view chosen = {}, device_async_resource_ref = {}) : __exec_policy(chosen.__stream, true) {}
};
struct exec_policy_nosync : __exec_policy {
    exec_policy_nosync(cuda_stream_view chosen = {}, device_async_resource_ref = {})
        : __exec_policy(chosen.__stream, false) {}
};

template <class T> using device_vector = thrust::device_vector<T>;

struct device_buffer {
    device_buffer() : __data(nullptr), __size(0), __stream(nullptr) {}
    device_buffer(size_t size, cuda_stream_view stream, device_async_resource_ref = {}) { __allocate(size, stream); }
    device_buffer(const void *source, size_t size, cuda_stream_view stream, device_async_resource_ref = {}) {
        __allocate(size, stream);
        cudaMemcpyAsync(__data, source, size, cudaMemcpyDefault, __stream);
    }
    device_buffer(const device_buffer &other, cuda_stream_view stream, device_async_resource_ref = {})
        : device_buffer(other.__data, other.__size, stream) {}
    device_buffer(device_buffer &&other) : __data(other.__data), __size(other.__size), __stream(other.__stream) {
        other.__data = nullptr;
    }
    device_buffer &operator=(device_buffer &&other) {
        cudaFreeAsync(__data, __stream);
        __data = other.__data, __size = other.__size, __stream = other.__stream, other.__data = nullptr;
        return *this;
    }
    ~device_buffer() { cudaFreeAsync(__data, __stream); }

    void *data() const { return __data; }
    size_t size() const { return __size; }
    size_t capacity() const { return __size; }
    bool is_empty() const { return !__size; }
    cuda_stream_view stream() const { return __stream; }
    void set_stream(cuda_stream_view stream) { __stream = stream.__stream; }
    // Whether the bytes move depends on the capacity, so the old ones are neither copied nor freed.
    void resize(size_t size, cuda_stream_view stream) { __allocate(size, stream); }
    void reserve(size_t, cuda_stream_view stream) { __allocate(__size, stream); }
    void shrink_to_fit(cuda_stream_view stream) { __allocate(__size, stream); }

    void __allocate(size_t size, cuda_stream_view stream) {
        __size = size, __stream = stream.__stream;
        cudaMallocAsync(&__data, size, __stream);
    }
    void *__data;
    size_t __size;
    cudaStream_t __stream;
};

template <class T> struct device_uvector {
    typedef T value_type, *pointer, *iterator;
    typedef const T *const_pointer, *const_iterator;
    typedef size_t size_type;

    device_uvector(size_t count, cuda_stream_view stream, device_async_resource_ref = {})
        : __bytes(count * sizeof(T), stream), __count(count) {}
    device_uvector(const device_uvector &other, cuda_stream_view stream, device_async_resource_ref = {})
        : __bytes(other.__bytes, stream), __count(other.__count) {}

    T *data() { return (T *)__bytes.__data; }
    const T *data() const { return (const T *)__bytes.__data; }
    T *begin() { return data(); }
    T *end() { return data() + __count; }
    const T *begin() const { return data(); }
    const T *end() const { return data() + __count; }
    const T *cbegin() const { return begin(); }
    const T *cend() const { return end(); }
    T *element_ptr(size_t index) const { return (T *)__bytes.__data + index; }
    size_t size() const { return __count; }
    ptrdiff_t ssize() const { return __count; }
    size_t capacity() const { return __count; }
    bool is_empty() const { return !__count; }
    cuda_stream_view stream() const { return __bytes.stream(); }
    void set_stream(cuda_stream_view stream) { __bytes.set_stream(stream); }
    void resize(size_t count, cuda_stream_view stream) { __count = count, __bytes.resize(count * sizeof(T), stream); }
    void reserve(size_t count, cuda_stream_view stream) { __bytes.reserve(count, stream); }
    void shrink_to_fit(cuda_stream_view stream) { __bytes.shrink_to_fit(stream); }
    device_buffer release() { return static_cast<device_buffer &&>(__bytes); }

    T element(size_t index, cuda_stream_view stream) const {
        __csc_work(stream.__stream), __csc_work_reads(element_ptr(index), sizeof(T)), stream.synchronize();
        return thrust::__outcome<T>();
    }
    T front_element(cuda_stream_view stream) const { return element(0, stream); }
    T back_element(cuda_stream_view stream) const { return element(__count - 1, stream); }
    void set_element_to_zero_async(size_t index, cuda_stream_view stream) {
        __csc_work(stream.__stream), __csc_work_writes(element_ptr(index), sizeof(T));
    }
    void set_element_async(size_t index, const T &, cuda_stream_view stream) { set_element_to_zero_async(index, stream); }
    void set_element(size_t index, const T &, cuda_stream_view stream) {
        set_element_to_zero_async(index, stream), stream.synchronize();
    }

    device_buffer __bytes;
    size_t __count;
};

template <class T> struct device_scalar {
    typedef T value_type;
    explicit device_scalar(cuda_stream_view stream, device_async_resource_ref = {}) : __vector(1, stream) {}
    device_scalar(const T &, cuda_stream_view stream, device_async_resource_ref = {}) : __vector(1, stream) {
        set_value_to_zero_async(stream);
    }
    T *data() { return __vector.data(); }
    const T *data() const { return __vector.data(); }
    size_t size() const { return 1; }
    T value(cuda_stream_view stream) const { return __vector.element(0, stream); }
    void set_value_to_zero_async(cuda_stream_view stream) { __vector.set_element_to_zero_async(0, stream); }
    void set_value_async(const T &, cuda_stream_view stream) { set_value_to_zero_async(stream); }
    cuda_stream_view stream() const { return __vector.stream(); }
    void set_stream(cuda_stream_view stream) { __vector.set_stream(stream); }
    device_uvector<T> __vector;
};

} // namespace rmm
