// CUDA's qualifiers as clang attributes. It has no guard: the prelude reads it before and after the toolkit's runtime.
#pragma clang system_header

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#undef __forceinline__
#undef __align__
#undef __builtin_align__
#undef __grid_constant__
#undef __cluster_dims__
#undef __block_size__
#undef __maxnreg__
#undef __inline_hint__
#undef __nv_pure__

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device)) __attribute__((annotate("managed")))
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", (__VA_ARGS__))))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims" __VA_OPT__(, __VA_ARGS__, 1, 1))))
#define __block_size__(...)
#define __maxnreg__(count)
#define __inline_hint__
#define __nv_pure__
