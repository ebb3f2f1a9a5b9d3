// PyTorch's host side: tensors and their accessors, devices, streams and generators.
#pragma once
#pragma clang system_header

struct cublasContext;

namespace c10 {

#if __cplusplus >= 201703L
using ::std::nullopt;
using ::std::optional;
#endif

template <class T> struct ArrayRef {
    ArrayRef();
    ArrayRef(const T &);
    ArrayRef(const T *, size_t);
    ArrayRef(::std::initializer_list<T>);
    ArrayRef(const ::std::vector<T> &);
    const T &operator[](size_t) const, &front() const, &back() const, &at(size_t) const;
    const T *begin() const, *end() const, *data() const;
    size_t size() const;
    bool empty() const, equals(ArrayRef) const, operator==(ArrayRef) const, operator!=(ArrayRef) const;
    ArrayRef slice(size_t, size_t = 0) const;
    ::std::vector<T> vec() const;
    const T *__data;
};
typedef ArrayRef<int64_t> IntArrayRef, IntList;

typedef int8_t DeviceIndex;
enum class DeviceType : int8_t { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
enum class Layout : int8_t { Strided };
constexpr Layout kStrided = Layout::Strided;

struct Device {
    Device(DeviceType, int index = -1);
    Device(const char *);
    DeviceType type() const;
    DeviceIndex index() const;
    bool is_cuda() const, is_cpu() const, operator==(const Device &) const, operator!=(const Device &) const;
};

// Members and functions that take anything.
#define __CSC_TORCH_CALL(Result, name, qualifier) template <class... Arguments> Result name(Arguments &&...) qualifier;
#define __CSC_TORCH_OPTION(name) __CSC_TORCH_CALL(TensorOptions, name, const)
struct TensorOptions {
    template <class... Arguments> TensorOptions(const Arguments &...);
    __CSC_EACH(__CSC_TORCH_OPTION, dtype, device, layout, requires_grad, pinned_memory, memory_format)
};
TensorOptions dtype(ScalarType), device(Device), requires_grad(bool = true);

struct Scalar {
    template <class T, class = decltype(double(T()))> Scalar(T);
    template <class T> T to() const;
    double toDouble() const;
    float toFloat() const;
    int toInt() const;
    int64_t toLong() const;
};

struct DeviceGuard { template <class... Arguments> DeviceGuard(const Arguments &...); };
typedef DeviceGuard OptionalDeviceGuard;

namespace cuda {
struct CUDAStream {
    operator cudaStream_t() const { return __stream; }
    cudaStream_t stream() const { return __stream; }
    void synchronize() const { cudaStreamSynchronize(__stream); }
    DeviceIndex device_index() const;
    cudaStream_t __stream;
};
// The current stream is taken to stay the default one.
inline CUDAStream getDefaultCUDAStream(int device = -1) { return {nullptr}; }
inline CUDAStream getCurrentCUDAStream(int device = -1) { return {nullptr}; }
CUDAStream getStreamFromPool(bool = false, int device = -1);
inline void device_synchronize() { cudaDeviceSynchronize(); }
DeviceIndex current_device(), device_count();
void set_device(int), setCurrentCUDAStream(CUDAStream);
typedef DeviceGuard CUDAGuard, OptionalCUDAGuard, CUDAStreamGuard;
} // namespace cuda

} // namespace c10

namespace at {

template <class T> struct DefaultPtrTraits { typedef T *PtrType; };
template <class T> struct RestrictPtrTraits { typedef T *__restrict__ PtrType; };

// Indexing peels off one dimension. Sizes and strides are held by value, so that no address of a local is kept.
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct GenericPackedTensorAccessor {
    typedef GenericPackedTensorAccessor<T, Rank - 1, Traits, Index> __Inner;
    __CSC_ANY __Inner operator[](Index index) const { return __inner.__moved(index * __stride); }
    __CSC_ANY Index size(Index axis) const { return axis == 0 ? __size : __inner.size(axis - 1); }
    __CSC_ANY Index stride(Index axis) const { return axis == 0 ? __stride : __inner.stride(axis - 1); }
    __CSC_ANY T *data() const { return __inner.data(); }
    __CSC_ANY GenericPackedTensorAccessor __moved(Index by) const { return {__inner.__moved(by), __size, __stride}; }
    __Inner __inner;
    Index __size, __stride;
};
template <class T, template <class> class Traits, class Index> struct GenericPackedTensorAccessor<T, 1, Traits, Index> {
    __CSC_ANY T &operator[](Index index) const { return __data[index * __stride]; }
    __CSC_ANY Index size(Index) const { return __size; }
    __CSC_ANY Index stride(Index) const { return __stride; }
    __CSC_ANY T *data() const { return __data; }
    __CSC_ANY GenericPackedTensorAccessor __moved(Index by) const { return {__data + by, __size, __stride}; }
    T *__data;
    Index __size, __stride;
};
#define __CSC_TORCH_ACCESSOR(name, DefaultIndex)                                                                       \
    template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = DefaultIndex>      \
    using name = GenericPackedTensorAccessor<T, Rank, Traits, Index>;
__CSC_TORCH_ACCESSOR(TensorAccessor, int64_t) __CSC_TORCH_ACCESSOR(PackedTensorAccessor, int64_t)
__CSC_TORCH_ACCESSOR(PackedTensorAccessor32, int32_t) __CSC_TORCH_ACCESSOR(PackedTensorAccessor64, int64_t)

// What Tensor::type() and Tensor::dtype() give.
struct DeprecatedTypeProperties {
    operator ScalarType() const;
    ScalarType scalarType() const, toScalarType() const;
    size_t itemsize() const;
    bool is_cuda() const;
};

// A braced list deduces nothing, so the calls that take a shape have an overload for it.
#define __CSC_TORCH_METHOD(name) __CSC_TORCH_CALL(Tensor, name, const)
#define __CSC_TORCH_SHAPED(name, qualifier)                                                                            \
    template <class... Arguments> Tensor name(IntArrayRef, Arguments &&...) qualifier;
#define __CSC_TORCH_SHAPED_METHOD(name) __CSC_TORCH_SHAPED(name, const)
#define __CSC_TORCH_ACCESS(name, DefaultIndex)                                                                         \
    template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = DefaultIndex>      \
    GenericPackedTensorAccessor<T, Rank, Traits, Index> name() const;
#define __CSC_TORCH_TENSOR_OPERATOR(sign)                                                                              \
    template <class Other> Tensor operator sign(const Other &) const;                                                  \
    template <class Other> Tensor &operator sign##=(const Other &);

inline void __wait() { c10::cuda::getCurrentCUDAStream().synchronize(); }
template <class T> T __read_back();

// A tensor is a handle, and all that is known of it is a function of the handle.
struct Tensor {
    Tensor();
    template <class T = void> T *data_ptr() const;
    template <class T = void> T *mutable_data_ptr() const { return data_ptr<T>(); }
    template <class T = void> const T *const_data_ptr() const { return data_ptr<T>(); }
    template <class T> T *data() const { return data_ptr<T>(); }
    int64_t size(int64_t axis) const, stride(int64_t axis) const, numel() const;
    int64_t dim() const, ndimension() const, element_size() const, itemsize() const, nbytes() const, get_device() const,
        storage_offset() const;
    IntArrayRef sizes() const, strides() const;
    ScalarType scalar_type() const;
    DeprecatedTypeProperties type() const, dtype() const;
    TensorOptions options() const;
    Device device() const;
    MemoryFormat suggest_memory_format() const;
    bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const, is_floating_point() const,
        requires_grad() const, is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
    template <class T = Scalar> T item() const { return __wait(), __read_back<T>(); }
    Tensor operator[](int64_t) const, data() const;
    __CSC_TORCH_ACCESS(accessor, int64_t) __CSC_TORCH_ACCESS(packed_accessor, int64_t)
    __CSC_TORCH_ACCESS(packed_accessor32, int32_t) __CSC_TORCH_ACCESS(packed_accessor64, int64_t)
    __CSC_TORCH_ACCESS(generic_packed_accessor, int64_t)
    __CSC_EACH(__CSC_TORCH_METHOD, contiguous, clone, detach, to, toType, type_as, cpu, cuda, copy_, zero_, fill_, t)
    __CSC_EACH(__CSC_TORCH_METHOD, transpose, squeeze, unsqueeze, flatten, narrow, slice, select, index_select, view_as,
               expand_as, resize_as_, index)
    __CSC_EACH(__CSC_TORCH_METHOD, sum, mean, min, max, cumsum, abs, add, add_, sub, mul, mul_, div, div_, mm, matmul)
    __CSC_EACH(__CSC_TORCH_SHAPED_METHOD, view, reshape, resize_, expand, permute, repeat, new_empty, new_zeros,
               new_ones, new_full)
    __CSC_EACH(__CSC_TORCH_TENSOR_OPERATOR, +, -, *, /)
    void *__handle;
};
typedef Tensor TensorBase;
typedef ArrayRef<Tensor> TensorList;

#define __CSC_TORCH_FUNCTION(name) __CSC_TORCH_CALL(Tensor, name, )
#define __CSC_TORCH_FACTORY(name) __CSC_TORCH_SHAPED(name, ) __CSC_TORCH_FUNCTION(name##_like)
__CSC_EACH(__CSC_TORCH_FACTORY, empty, zeros, ones, full, rand, randn)
__CSC_EACH(__CSC_TORCH_FUNCTION, arange, tensor, sum, mean, cumsum, mm, bmm, matmul, addmm, softmax, where)
template <class... Arguments> Tensor from_blob(void *, IntArrayRef, Arguments &&...);
Tensor cat(TensorList, int64_t axis = 0), stack(TensorList, int64_t axis = 0);
Device device_of(const Tensor &);
int64_t numel(const Tensor &);

struct PhiloxCudaState { uint64_t __seed, __offset; };
struct CUDAGeneratorImpl {
    PhiloxCudaState philox_cuda_state(uint64_t increment);
    ::std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
    ::std::mutex mutex_;
};
struct Generator { ::std::mutex &mutex(); };
template <class T, class... Arguments> T *get_generator_or_default(const Arguments &...);
template <class T, class... Arguments> T *check_generator(const Arguments &...);

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(int device);
cublasContext *getCurrentCUDABlasHandle();
inline int warp_size() { return 32; }
namespace detail {
const Generator &getDefaultCUDAGenerator(int device = -1);
bool canUse32BitIndexMath(const Tensor &, int64_t limit = 0x7fffffff);
}
} // namespace cuda

} // namespace at

namespace torch {
using namespace at;
typedef ScalarType Dtype;
typedef __csc_torch_module Library;
}
