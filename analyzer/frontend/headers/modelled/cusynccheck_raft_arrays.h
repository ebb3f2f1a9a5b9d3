// RAFT's views and arrays. A view is a pointer and a shape; an array also owns its memory.
#pragma once
#pragma clang system_header

namespace raft {

constexpr size_t dynamic_extent = size_t(-1);
enum class memory_type { host, pinned, device, managed };
struct layout_right {};
struct layout_left {};
struct layout_stride {};
typedef layout_right row_major, layout_c_contiguous;
typedef layout_left col_major, layout_f_contiguous;

template <class Index, size_t... Sizes> struct extents {
    typedef Index index_type;
    __CSC_ANY extents() {}
    template <class... More> __CSC_ANY extents(Index first, More... more) : __sizes{first, Index(more)...} {}
    static __CSC_ANY constexpr size_t rank() { return sizeof...(Sizes); }
    __CSC_ANY Index extent(size_t axis) const { return __sizes[axis]; }
    Index __sizes[sizeof...(Sizes)];
};
template <class Index> using scalar_extent = extents<Index, 1>;
template <class Index> using vector_extent = extents<Index, dynamic_extent>;
template <class Index> using matrix_extent = extents<Index, dynamic_extent, dynamic_extent>;
template <class Index> using extent_3d = extents<Index, dynamic_extent, dynamic_extent, dynamic_extent>;
template <class> struct __dynamic { static constexpr size_t value = dynamic_extent; };
template <class Index, class... Sizes> __CSC_ANY extents<Index, __dynamic<Sizes>::value...> make_extents(Sizes... sizes) {
    return extents<Index, __dynamic<Sizes>::value...>(sizes...);
}

template <class Policy, memory_type Place> struct host_device_accessor {
    static constexpr memory_type mem_type = Place;
    static constexpr bool is_host_accessible = Place != memory_type::device;
    static constexpr bool is_device_accessible = Place != memory_type::host;
};
template <memory_type Place> using __accessor = host_device_accessor<void, Place>;

template <class T, class Extents, class Layout = row_major, class Accessor = __accessor<memory_type::host>>
struct mdspan {
    typedef T element_type;
    typedef typename ::std::remove_cv<T>::type value_type;
    typedef typename Extents::index_type index_type;
    typedef size_t size_type;
    typedef Extents extents_type;
    typedef Layout layout_type;
    typedef Accessor accessor_type;

    __CSC_ANY mdspan() : __data(nullptr) {}
    __CSC_ANY mdspan(T *data, Extents shape) : __data(data), __shape(shape) {}
    template <class... More>
    __CSC_ANY mdspan(T *data, index_type first, More... more) : __data(data), __shape(first, more...) {}
    template <class U, class OtherLayout,
              class = typename ::std::enable_if<__is_convertible_to(U *, T *) &&
                                                (__is_same(OtherLayout, Layout) || __is_same(Layout, layout_stride))>::type>
    __CSC_ANY mdspan(const mdspan<U, Extents, OtherLayout, Accessor> &other)
        : __data(other.__data), __shape(other.__shape) {}

    static __CSC_ANY constexpr size_t rank() { return Extents::rank(); }
    __CSC_ANY T *data_handle() const { return __data; }
    __CSC_ANY Extents extents() const { return __shape; }
    __CSC_ANY index_type extent(size_t axis) const { return __shape.extent(axis); }
    __CSC_ANY size_t size() const { return __size_along(0) * __size_along(1) * __size_along(2); }
    __CSC_ANY bool empty() const { return !size(); }
    __CSC_ANY bool is_exhaustive() const { return !__is_same(Layout, layout_stride) || __csc_unknown<bool>(); }
    __CSC_ANY size_t stride(size_t axis) const {
        if (__is_same(Layout, layout_stride))
            return __csc_unknown<size_t>();
        if (__is_same(Layout, layout_left))
            return (axis > 0 ? __size_along(0) : 1) * (axis > 1 ? __size_along(1) : 1);
        return __size_along(axis + 1) * __size_along(axis + 2);
    }
    __CSC_ANY T &operator[](size_t i) const { return __data[i]; }
    __CSC_ANY T &operator()(size_t i) const { return __data[i]; }
    __CSC_ANY T &operator()(size_t i, size_t j, size_t k = 0) const {
        return __data[i * stride(0) + j * stride(1) + k * stride(2)];
    }

    __CSC_ANY size_t __size_along(size_t axis) const { return axis < rank() ? extent(axis) : 1; }
    T *__data;
    Extents __shape;
};

template <class T, class Extents, class Layout, class Accessor>
__CSC_ANY mdspan<const T, Extents, Layout, Accessor> make_const_mdspan(mdspan<T, Extents, Layout, Accessor> view) {
    return {view.__data, view.__shape};
}

// Device memory is RMM's, and so is freed in the order of a stream. The host's is pageable.
template <class T, class Extents, class Layout, memory_type Place>
struct __array : mdspan<T, Extents, Layout, __accessor<Place>> {
    typedef mdspan<T, Extents, Layout, __accessor<Place>> view_type;
    typedef mdspan<const T, Extents, Layout, __accessor<Place>> const_view_type;

    __array(Extents shape, cudaStream_t stream) : view_type(nullptr, shape) {
        size_t bytes = this->size() * sizeof(T);
        void *data;
        if (Place == memory_type::device) {
            __storage.__allocate(bytes, stream);
            data = __storage.__data;
        } else if (Place == memory_type::pinned)
            cudaMallocHost(&data, bytes);
        else if (Place == memory_type::managed)
            cudaMallocManaged(&data, bytes);
        else
            data = malloc(bytes);
        this->__data = (T *)data;
    }
    view_type view() { return {this->__data, this->__shape}; }
    const_view_type view() const { return {this->__data, this->__shape}; }

    rmm::device_buffer __storage;
};

#define __CSC_RAFT_PLACE(place)                                                                                        \
    template <class T, class Extents, class Layout = row_major>                                                        \
    using place##_mdspan = mdspan<T, Extents, Layout, __accessor<memory_type::place>>;                                 \
    template <class T, class Extents, class Layout = row_major>                                                        \
    using place##_mdarray = __array<T, Extents, Layout, memory_type::place>;                                           \
    __CSC_RAFT_SHAPE(place, scalar) __CSC_RAFT_SHAPE(place, vector) __CSC_RAFT_SHAPE(place, matrix)                    \
    template <class T, class Index = unsigned>                                                                         \
    __CSC_ANY place##_scalar_view<T, Index> make_##place##_scalar_view(T *data) { return {data, Index(1)}; }           \
    template <class T, class Index = unsigned, class Layout = row_major>                                               \
    __CSC_ANY place##_vector_view<T, Index, Layout> make_##place##_vector_view(T *data, Index count) {                 \
        return {data, count};                                                                                          \
    }                                                                                                                  \
    template <class T, class Index = unsigned, class Layout = row_major>                                               \
    __CSC_ANY place##_matrix_view<T, Index, Layout> make_##place##_matrix_view(T *data, Index rows, Index columns) {   \
        return {data, rows, columns};                                                                                  \
    }
#define __CSC_RAFT_SHAPE(place, shape)                                                                                 \
    template <class T, class Index = unsigned, class Layout = row_major>                                               \
    using place##_##shape##_view = place##_mdspan<T, shape##_extent<Index>, Layout>;                                   \
    template <class T, class Index = unsigned, class Layout = row_major>                                               \
    using place##_##shape = place##_mdarray<T, shape##_extent<Index>, Layout>;
__CSC_EACH(__CSC_RAFT_PLACE, host, device, pinned, managed)

} // namespace raft
