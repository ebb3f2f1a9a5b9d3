// RAFT's resources, which hold its main stream, with the arrays that are made through them and the copies.
#pragma once
#pragma clang system_header

// A failed check does not return, so what follows may assume its condition. The message is never read.
__CSC_ANY __attribute__((noreturn)) void __csc_raft_fail();
#define RAFT_EXPECTS(condition, ...) do { if (!(condition)) __csc_raft_fail(); } while (0)
#define RAFT_FAIL(...) __csc_raft_fail()
#define RAFT_CUDA_TRY RMM_CUDA_TRY
#define RAFT_CUDA_TRY_NO_THROW RMM_CUDA_TRY
#define RAFT_CUBLAS_TRY RMM_CUDA_TRY
#define RAFT_NCCL_TRY RMM_CUDA_TRY
#define RAFT_LOG_TRACE(...) ((void)0)
#define RAFT_LOG_DEBUG RAFT_LOG_TRACE
#define RAFT_LOG_INFO RAFT_LOG_TRACE
#define RAFT_LOG_WARN RAFT_LOG_TRACE
#define RAFT_LOG_ERROR RAFT_LOG_TRACE
#define RAFT_KERNEL __global__ void
#define RAFT_INLINE_FUNCTION __host__ __device__ inline
#define RAFT_DEVICE_INLINE_FUNCTION __device__ inline

namespace raft {

struct resources {
    resources(rmm::cuda_stream_view stream = cudaStreamPerThread) : __stream(stream.__stream), __pool(__stream) {}
    mutable cudaStream_t __stream;
    cudaStream_t __pool; // stands for all the streams of the pool
};

namespace resource {
inline rmm::cuda_stream_view get_cuda_stream(const resources &all) { return all.__stream; }
inline void set_cuda_stream(const resources &all, rmm::cuda_stream_view stream) { all.__stream = stream.__stream; }
inline void sync_stream(const resources &, rmm::cuda_stream_view stream) { stream.synchronize(); }
inline void sync_stream(const resources &all) { cudaStreamSynchronize(all.__stream); }
inline rmm::exec_policy_nosync get_thrust_policy(const resources &all) { return get_cuda_stream(all); }
rmm::mr::device_memory_resource *get_workspace_resource(const resources &);

inline rmm::cuda_stream_view get_stream_from_stream_pool(const resources &all, size_t = 0) { return all.__pool; }
inline rmm::cuda_stream_view get_next_usable_stream(const resources &all, size_t = 0) { return all.__pool; }
inline void sync_stream_pool(const resources &all) { cudaStreamSynchronize(all.__pool); }
template <class Indices> void sync_stream_pool(const resources &all, const Indices &) { sync_stream_pool(all); }
inline void wait_stream_pool_on_stream(const resources &all) {
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, all.__stream);
    cudaStreamWaitEvent(all.__pool, event, 0);
}
size_t get_stream_pool_size(const resources &);
} // namespace resource

// What only a handle has, such as its communicator, is not known.
struct __unknown_resource {
    template <class T> operator T() const;
};
struct device_resources : resources {
    device_resources(rmm::cuda_stream_view stream = cudaStreamPerThread) : resources(stream) {}
    device_resources(const resources &other) : resources(other) {}
    template <class Pool> device_resources(rmm::cuda_stream_view stream, const Pool &) : resources(stream) {
        cudaStreamCreate(&__pool);
    }
    rmm::cuda_stream_view get_stream() const { return __stream; }
    void sync_stream() const { resource::sync_stream(*this); }
    void sync_stream(rmm::cuda_stream_view stream) const { stream.synchronize(); }
    rmm::exec_policy_nosync get_thrust_policy() const { return get_stream(); }
    rmm::cuda_stream_view get_stream_from_stream_pool(size_t = 0) const { return __pool; }
    rmm::cuda_stream_view get_next_usable_stream(size_t = 0) const { return __pool; }
    void sync_stream_pool() const { resource::sync_stream_pool(*this); }
    void wait_stream_pool_on_stream() const { resource::wait_stream_pool_on_stream(*this); }
    size_t get_stream_pool_size() const;
    int get_device() const;
    const cudaDeviceProp &get_device_properties() const;
    __unknown_resource get_cublas_handle() const, get_cusolver_dn_handle() const, get_cusparse_handle() const;
};
class handle_t : public device_resources {
public:
    using device_resources::device_resources;
};

struct interruptible {
    static void synchronize(rmm::cuda_stream_view stream) { stream.synchronize(); }
    static void synchronize(cudaEvent_t event) { cudaEventSynchronize(event); }
};

// Copies. None waits.

#define __CSC_RAFT_COPY(name)                                                                                          \
    template <class T> void name(T *target, const T *source, size_t count, rmm::cuda_stream_view stream) {             \
        cudaMemcpyAsync(target, source, count * sizeof(T), cudaMemcpyDefault, stream.__stream);                        \
    }
__CSC_EACH(__CSC_RAFT_COPY, copy, copy_async, update_device, update_host)

template <class Target, class Source> void copy(const resources &all, const Target &target, const Source &source) {
    cudaMemcpyAsync(target.data_handle(), source.data_handle(), source.size() * sizeof *source.data_handle(),
                    cudaMemcpyDefault, all.__stream);
}

template <class T>
void copy_matrix(T *target, size_t target_pitch, const T *source, size_t source_pitch, size_t width, size_t rows,
                 rmm::cuda_stream_view stream) {
    cudaMemcpy2DAsync(target, target_pitch * sizeof(T), source, source_pitch * sizeof(T), width * sizeof(T), rows,
                      cudaMemcpyDefault, stream.__stream);
}

// Arrays

#define __CSC_RAFT_MAKERS(place, ...)                                                                                  \
    template <class T, class Index = unsigned, class Layout = row_major>                                               \
    place##_matrix<T, Index, Layout> make_##place##_matrix(__VA_ARGS__ Index rows, Index columns) {                    \
        return {matrix_extent<Index>(rows, columns), __CSC_RAFT_STREAM};                                               \
    }                                                                                                                  \
    template <class T, class Index = unsigned, class Layout = row_major>                                               \
    place##_vector<T, Index, Layout> make_##place##_vector(__VA_ARGS__ Index count) {                                  \
        return {vector_extent<Index>(count), __CSC_RAFT_STREAM};                                                       \
    }                                                                                                                  \
    template <class T, class Index = unsigned> place##_scalar<T, Index> make_##place##_scalar(__VA_ARGS__ const T &) { \
        return {scalar_extent<Index>(1), __CSC_RAFT_STREAM};                                                           \
    }                                                                                                                  \
    template <class T, class Index = unsigned, class Layout = row_major, size_t... Sizes>                              \
    place##_mdarray<T, extents<Index, Sizes...>, Layout> make_##place##_mdarray(                                       \
        __VA_ARGS__ extents<Index, Sizes...> shape) {                                                                  \
        return {shape, __CSC_RAFT_STREAM};                                                                             \
    }
#define __CSC_RAFT_STREAM nullptr
__CSC_RAFT_MAKERS(host, )
#undef __CSC_RAFT_STREAM
#define __CSC_RAFT_STREAM all.__stream
#define __CSC_RAFT_MAKERS_WITH_RESOURCES(place) __CSC_RAFT_MAKERS(place, const resources &all, )
__CSC_EACH(__CSC_RAFT_MAKERS_WITH_RESOURCES, host, device, pinned, managed)

template <class T, class Index = unsigned, class Layout = row_major, size_t... Sizes>
device_mdarray<T, extents<Index, Sizes...>, Layout>
make_device_mdarray(const resources &all, rmm::device_async_resource_ref, extents<Index, Sizes...> shape) {
    return {shape, all.__stream};
}

} // namespace raft
