// PyTorch's macros: qualifiers, checks, kernel loops, dispatch and module registration.
#pragma once
#pragma clang system_header

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 8
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_API
#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE __forceinline__
#define C10_NOINLINE __attribute__((noinline))
#define C10_UNUSED __attribute__((unused))
#define C10_RESTRICT __restrict__
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define GPU_LAMBDA __host__ __device__
#define C10_WARP_SIZE 32
#define C10_MAX_THREADS_PER_BLOCK(threads) (threads)
#define C10_MIN_BLOCKS_PER_SM(threads, blocks) (blocks)
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define TORCH_DSA_KERNEL_ARGS void * = nullptr, unsigned = 0
#define TORCH_DSA_KERNEL_ARGS_PASS nullptr, 0u
#define TORCH_DSA_KERNEL_LAUNCH(kernel, grid, block, shared, stream, ...) kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)

// A failed check does not return, so what follows may assume its condition. The message is never read.
__CSC_ANY __attribute__((noreturn)) void __csc_torch_fail();
#define TORCH_CHECK(condition, ...) if (!(condition)) { __csc_torch_fail(); }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define THAssert TORCH_CHECK
#define THArgCheck TORCH_CHECK
#define CUDA_KERNEL_ASSERT TORCH_CHECK
#define CUDA_KERNEL_ASSERT_MSG TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define AT_ERROR(...) __csc_torch_fail()
#define TORCH_WARN(...) ((void)0)
#define TORCH_WARN_ONCE TORCH_WARN
#define C10_CUDA_CHECK(...) ((void)(__VA_ARGS__))
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define AT_CUDA_DRIVER_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define TORCH_CUDABLAS_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

#define CUDA_KERNEL_LOOP_TYPE(i, count, Index)                                                                         \
    for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, count) CUDA_KERNEL_LOOP_TYPE(i, count, int)

// Synchronization seldom depends on the element type, so a dispatch runs its lambda for one type of its set.
#define __CSC_DISPATCH(T, name, ...) [&] { using name = T; return __VA_ARGS__(); }()
#define __CSC_FLOAT_0(type, name, ...) __CSC_DISPATCH(float, scalar_t, __VA_ARGS__)
#define __CSC_FLOAT_1(extra, ...) __CSC_FLOAT_0(__VA_ARGS__)
#define __CSC_FLOAT_2(extra, ...) __CSC_FLOAT_1(__VA_ARGS__)
#define __CSC_FLOAT_3(extra, ...) __CSC_FLOAT_2(__VA_ARGS__)
#define __CSC_FLOAT_4(extra, ...) __CSC_FLOAT_3(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES __CSC_FLOAT_0
#define AT_DISPATCH_FLOATING_TYPES_AND __CSC_FLOAT_1
#define AT_DISPATCH_FLOATING_TYPES_AND2 __CSC_FLOAT_2
#define AT_DISPATCH_FLOATING_TYPES_AND3 __CSC_FLOAT_3
#define AT_DISPATCH_FLOATING_TYPES_AND4 __CSC_FLOAT_4
#define AT_DISPATCH_ALL_TYPES __CSC_FLOAT_0
#define AT_DISPATCH_ALL_TYPES_AND __CSC_FLOAT_1
#define AT_DISPATCH_ALL_TYPES_AND2 __CSC_FLOAT_2
#define AT_DISPATCH_ALL_TYPES_AND3 __CSC_FLOAT_3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX __CSC_FLOAT_0
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND __CSC_FLOAT_1
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 __CSC_FLOAT_2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 __CSC_FLOAT_3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4 __CSC_FLOAT_4
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES __CSC_FLOAT_0
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND __CSC_FLOAT_1
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 __CSC_FLOAT_2
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3 __CSC_FLOAT_3
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF __CSC_FLOAT_0
#define AT_DISPATCH_ALL_TYPES_AND_HALF __CSC_FLOAT_0
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(type, name, ...) __CSC_DISPATCH(at::Half, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(type, name, ...) __CSC_DISPATCH(c10::complex<float>, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...) __CSC_DISPATCH(int, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(extra, ...) AT_DISPATCH_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...) __CSC_DISPATCH(int64_t, index_t, __VA_ARGS__)

// A switch that lists its own cases gets each of them.
#define AT_DISPATCH_SWITCH(type, name, ...) [&] { switch (type) { __VA_ARGS__ default: __csc_torch_fail(); } }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(code, name, ...)                                                               \
    case code: { using name = typename c10::impl::ScalarTypeToCPPType<code>::type; return __VA_ARGS__(); }
#define AT_DISPATCH_CASE(code, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(code, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(at::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF AT_DISPATCH_CASE_FLOATING_TYPES
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) AT_DISPATCH_CASE(at::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) AT_DISPATCH_CASE(at::kInt, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES AT_DISPATCH_CASE_FLOATING_TYPES

// A registration block is a function that nothing calls.
struct __csc_torch_module {
    template <class... Arguments> __csc_torch_module &def(Arguments &&...) { return *this; }
    template <class... Arguments> __csc_torch_module &impl(Arguments &&...) { return *this; }
    const char *&doc();
};
#define __CSC_MODULE(module, number) __CSC_NUMBERED_MODULE(module, number)
#define __CSC_NUMBERED_MODULE(module, number) static void __csc_module_##number(__csc_torch_module &module)
#define PYBIND11_MODULE(name, module) __CSC_MODULE(module, __LINE__)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, module) PYBIND11_MODULE(name, module)
#define TORCH_FN(function) function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

namespace pybind11 {
struct arg { arg(const char *); template <class T> arg &operator=(const T &); };
struct gil_scoped_release {};
struct buffer_info { void *ptr; long size, ndim, *shape, *strides; };
template <class T, int Flags = 0> struct array_t {
    buffer_info request(bool writable = false) const;
    T *data() const, *mutable_data();
    long size() const, ndim() const, shape(long axis) const;
};
typedef __csc_torch_module module, module_;
template <class Guard> struct call_guard {};
}
namespace py = pybind11;
