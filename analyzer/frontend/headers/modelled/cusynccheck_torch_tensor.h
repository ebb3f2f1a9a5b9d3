// PyTorch's host side: tensors, their accessors and their operators, and generators.
#pragma once
#pragma clang system_header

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

// A range that is its own iterator.
template <class T> struct integer_range {
    __CSC_ANY integer_range begin() const { return {__at, __end}; }
    __CSC_ANY integer_range end() const { return {__end, __end}; }
    __CSC_ANY T operator*() const { return __at; }
    __CSC_ANY void operator++() { ++__at; }
    __CSC_ANY bool operator!=(const integer_range &other) const { return __at < other.__at; }
    T __at, __end;
};
template <class First, class T> __CSC_ANY integer_range<T> irange(First first, T end) { return {(T)first, end}; }
template <class T> __CSC_ANY integer_range<T> irange(T end) { return {0, end}; }

enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
enum class Layout : int8_t { Strided };
constexpr Layout kStrided = Layout::Strided;

#define __CSC_TORCH_OPTION(name)                                                                                       \
    template <class... Arguments> TensorOptions name(const Arguments &...) const { return *this; }
struct TensorOptions {
    template <class... Arguments> TensorOptions(const Arguments &...) {}
    __CSC_EACH(__CSC_TORCH_OPTION, dtype, layout, requires_grad, memory_format)
    template <class... Arguments> TensorOptions device(const Arguments &...) const {
        return TensorOptions().pinned_memory(__is_pinned);
    }
    TensorOptions pinned_memory(bool is_pinned) const {
        TensorOptions options;
        options.__is_pinned = is_pinned;
        return options;
    }
    bool __is_pinned = false;
    const void *__beside = nullptr; // the memory of a tensor on the same device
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
    void __point_at(T *data) { __inner.__point_at(data); }
    __Inner __inner;
    Index __size, __stride;
};
template <class T, template <class> class Traits, class Index> struct GenericPackedTensorAccessor<T, 1, Traits, Index> {
    __CSC_ANY T &operator[](Index index) const { return __data[index * __stride]; }
    __CSC_ANY Index size(Index) const { return __size; }
    __CSC_ANY Index stride(Index) const { return __stride; }
    __CSC_ANY T *data() const { return __data; }
    __CSC_ANY GenericPackedTensorAccessor __moved(Index by) const { return {__data + by, __size, __stride}; }
    void __point_at(T *data) { __data = data; }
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

// All that is known of a tensor's shape and type is a function of its handle.
struct __TensorHandle {
    int64_t size(int64_t axis) const, stride(int64_t axis) const, numel() const;
    int64_t dim() const, ndimension() const, element_size() const, itemsize() const, nbytes() const, get_device() const,
        storage_offset() const;
    IntArrayRef sizes() const, strides() const;
    ScalarType scalar_type() const;
    DeprecatedTypeProperties type() const, dtype() const;
    Device device() const;
    MemoryFormat suggest_memory_format() const;
    bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const, is_floating_point() const,
        is_pinned() const, is_privateuseone() const, requires_grad() const, is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
    template <class Accessor> Accessor __accessor() const;
    void *__handle;
};
void *__new_handle();
template <class T> T __read_back();

struct Tensor;
inline void __read(const Tensor &);
template <class T> void __read(const T &) {}
inline bool __is_pinned(const TensorOptions &options) { return options.__is_pinned; }
template <class T> bool __is_pinned(const T &) { return false; }
inline const void *__beside(const TensorOptions &options) { return options.__beside; }
template <class T> const void *__beside(const T &) { return nullptr; }
inline bool __is_true(bool value) { return value; }
template <class T> bool __is_true(const T &) { return false; }
inline bool __is_cpu(DeviceType type) { return type == kCPU; }
inline bool __is_cpu(const Device &device) { return device.__type == kCPU; }
template <class T> bool __is_cpu(const T &) { return false; }

// A braced list deduces nothing, so the calls that take a shape have an overload for it.
#define __CSC_TORCH_CALL(name, qualifier, ...)                                                                         \
    template <class... Arguments> Tensor name(const Arguments &...arguments) qualifier { return __VA_ARGS__; }
#define __CSC_TORCH_SHAPED(name, qualifier, ...)                                                                       \
    template <class... Arguments> Tensor name(IntArrayRef, const Arguments &...arguments) qualifier {                  \
        return __VA_ARGS__;                                                                                            \
    }
#define __CSC_TORCH_VIEW(name) __CSC_TORCH_CALL(name, const, __view(__data))
#define __CSC_TORCH_SHAPED_VIEW(name) __CSC_TORCH_SHAPED(name, const, __view(__data))
#define __CSC_TORCH_PART(name) __CSC_TORCH_CALL(name, const, __view(__data + __csc_unknown<int64_t>()))
#define __CSC_TORCH_METHOD(name) __CSC_TORCH_CALL(name, const, __computed(*this, arguments...))
#define __CSC_TORCH_IN_PLACE(name) __CSC_TORCH_CALL(name, const, __updated(arguments...))
#define __CSC_TORCH_NEW_FILLED(name) __CSC_TORCH_SHAPED(name, const, __filled(arguments...))
#define __CSC_TORCH_ACCESS(name, DefaultIndex)                                                                         \
    template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = DefaultIndex>      \
    GenericPackedTensorAccessor<T, Rank, Traits, Index> name() const {                                                 \
        auto accessor = __accessor<GenericPackedTensorAccessor<T, Rank, Traits, Index>>();                             \
        accessor.__point_at(data_ptr<T>());                                                                            \
        return accessor;                                                                                               \
    }
#define __CSC_TORCH_TENSOR_OPERATOR(sign)                                                                              \
    template <class Other> Tensor operator sign(const Other &other) const { return __computed(*this, other); }         \
    template <class Other> Tensor &operator sign##=(const Other &other) { return __updated(other), *this; }

// An operator is work in the current stream. A tensor that was never copied gives its memory back when it dies.
struct Tensor : __TensorHandle {
    Tensor() : __TensorHandle{nullptr}, __data(nullptr), __owned(nullptr) {}
    Tensor(const Tensor &other) : __TensorHandle{other.__handle}, __data(other.__data), __owned(nullptr) {
        other.__owned = nullptr;
    }
    Tensor(Tensor &&other) : __TensorHandle{other.__handle}, __data(other.__data), __owned(other.__owned) {
        other.__owned = nullptr;
    }
    Tensor &operator=(const Tensor &other) {
        __handle = other.__handle, __data = other.__data, __owned = nullptr, other.__owned = nullptr;
        return *this;
    }
    ~Tensor() { __csc_cache_release(__owned); }

    TensorOptions options() const {
        TensorOptions same;
        same.__beside = __data;
        return same;
    }
    template <class T = void> T *data_ptr() const { return __csc_from_caller(__data), (T *)__data; }
    template <class T = void> T *mutable_data_ptr() const { return data_ptr<T>(); }
    template <class T = void> const T *const_data_ptr() const { return data_ptr<T>(); }
    template <class T> T *data() const { return data_ptr<T>(); }
    Tensor data() const { return __view(__data); }
    __CSC_TORCH_ACCESS(accessor, int64_t) __CSC_TORCH_ACCESS(packed_accessor, int64_t)
    __CSC_TORCH_ACCESS(packed_accessor32, int32_t) __CSC_TORCH_ACCESS(packed_accessor64, int64_t)
    __CSC_TORCH_ACCESS(generic_packed_accessor, int64_t)
    void record_stream(Stream) const { __csc_cache_keep(__data); }

    __CSC_EACH(__CSC_TORCH_VIEW, contiguous, detach, t, transpose, squeeze, unsqueeze, flatten, view_as, expand_as,
               resize_as_)
    __CSC_EACH(__CSC_TORCH_SHAPED_VIEW, view, reshape, resize_, expand, permute)
    __CSC_EACH(__CSC_TORCH_PART, narrow, slice, select)
    Tensor operator[](int64_t) const { return select(); }
    __CSC_EACH(__CSC_TORCH_METHOD, clone, toType, type_as, index_select, index, sum, mean, min, max, cumsum, abs)
    __CSC_EACH(__CSC_TORCH_METHOD, add, sub, mul, div, mm, matmul, any, all, argmax, relu, exp, sqrt)
    __CSC_EACH(__CSC_TORCH_IN_PLACE, zero_, fill_, add_, sub_, mul_, div_, relu_, clamp_, normal_, uniform_)
    __CSC_EACH(__CSC_TORCH_NEW_FILLED, new_zeros, new_ones, new_full)
    __CSC_TORCH_SHAPED(new_empty, const, __allocated(arguments...))
    __CSC_TORCH_SHAPED(repeat, const, __computed(*this))
    __CSC_EACH(__CSC_TORCH_TENSOR_OPERATOR, +, -, *, /)

    // What may cross between the host and the device waits for the current stream, unless it is told not to block.
    template <class T = Scalar> T item() const { return cpu(), __read_back<T>(); }
    Tensor cpu() const { return to(kCPU); }
    Tensor cuda() const { return to(kCUDA); }
    Tensor pin_memory() const { return __allocated(TensorOptions().pinned_memory(true)); }
    template <class... Arguments> Tensor to(ScalarType, const Arguments &...) const { return __computed(*this); }
    template <class... Arguments> Tensor to(const Arguments &...arguments) const {
        bool is_non_blocking = false, is_to_cpu = false;
        __CSC_FOR_PACK(is_non_blocking = is_non_blocking || __is_true(arguments))
        __CSC_FOR_PACK(is_to_cpu = is_to_cpu || __is_cpu(arguments))
        Tensor result = __allocated(TensorOptions().pinned_memory(is_non_blocking && is_to_cpu));
        result.__copy(*this, is_non_blocking);
        return result;
    }
    Tensor copy_(const Tensor &source, bool is_non_blocking = false) const {
        return __copy(source, is_non_blocking), __view(__data);
    }

    void __copy(const Tensor &source, bool is_non_blocking) const {
        __csc_work(__csc_current_stream());
        __csc_work_reads(source.__data, 0, !is_non_blocking);
        __csc_work_writes(__data, 0, !is_non_blocking);
        if (!is_non_blocking)
            cudaStreamSynchronize(__csc_current_stream());
    }
    Tensor __view(char *data) const {
        Tensor view;
        view.__handle = __new_handle(), view.__data = data, __owned = nullptr;
        return view;
    }
    template <class... Arguments> static Tensor __allocated(const Arguments &...arguments) {
        bool is_pinned = false;
        __CSC_FOR_PACK(is_pinned = is_pinned || __is_pinned(arguments))
        const void *beside = nullptr;
        __CSC_FOR_PACK(beside = __beside(arguments))
        Tensor tensor;
        tensor.__handle = __new_handle();
        if (is_pinned)
            tensor.__data = (char *)__csc_pinned_allocate();
        else
            tensor.__owned = tensor.__data = (char *)__csc_cache_allocate(__csc_current_stream(), beside);
        return tensor;
    }
    // The host fills a pinned tensor itself.
    template <class... Arguments> static Tensor __filled(const Arguments &...arguments) {
        Tensor tensor = __allocated(arguments...);
        if (tensor.__owned)
            tensor.__update();
        return tensor;
    }
    template <class... Arguments> static Tensor __computed(const Arguments &...arguments) {
        Tensor result = __allocated();
        result.__update(arguments...);
        return result;
    }
    template <class... Arguments> Tensor __updated(const Arguments &...arguments) const {
        Tensor same;
        same.__handle = __handle, same.__data = __data;
        return __update(arguments...), same;
    }
    template <class... Arguments> void __update(const Arguments &...arguments) const {
        __csc_work(__csc_current_stream());
        __CSC_FOR_PACK(__read(arguments))
        __csc_work_writes(__data, 0, true);
    }

    char *__data;
    mutable char *__owned; // the same, while this is the only tensor that has it
};
typedef Tensor TensorBase;
typedef ArrayRef<Tensor> TensorList;

inline void __read(const Tensor &tensor) { __csc_work_reads(tensor.__data, 0, true); }

#define __CSC_TORCH_FUNCTION(name) __CSC_TORCH_CALL(name, , Tensor::__computed(arguments...))
#define __CSC_TORCH_FACTORY(name, make)                                                                                \
    __CSC_TORCH_SHAPED(name, , Tensor::make(arguments...)) __CSC_TORCH_CALL(name##_like, , Tensor::make(arguments...))
#define __CSC_TORCH_FILLING_FACTORY(name) __CSC_TORCH_FACTORY(name, __filled)
__CSC_TORCH_FACTORY(empty, __allocated)
__CSC_EACH(__CSC_TORCH_FILLING_FACTORY, zeros, ones, full, rand, randn)
__CSC_EACH(__CSC_TORCH_FUNCTION, arange, sum, mean, cumsum, mm, bmm, matmul, addmm, softmax, where, add, mul, relu)
template <class... Arguments> Tensor tensor(Arguments &&...);
template <class... Arguments> Tensor from_blob(void *data, IntArrayRef, const Arguments &...) {
    return Tensor().__view((char *)data);
}
inline Tensor cat(TensorList, int64_t axis = 0) { return Tensor::__computed(); }
inline Tensor stack(TensorList, int64_t axis = 0) { return Tensor::__computed(); }
Device device_of(const Tensor &);
inline int64_t numel(const Tensor &tensor) { return tensor.numel(); }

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
