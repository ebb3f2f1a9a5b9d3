// The device intrinsics of CUDA 8 to 13. The model knows the synchronizing ones by name and takes the rest as pure.
// They are overloaded for the types that nvcc has them for, so that a project's own overloads and templates still win.
#pragma once
#pragma clang system_header

#define __CSC_ULL unsigned long long

// Barriers and fences

extern "C" __device__ void __syncthreads();
__device__ int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
__device__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ void __barrier_sync(unsigned id), __barrier_sync_count(unsigned id, unsigned count);
__device__ void __threadfence(), __threadfence_block(), __threadfence_system(), __threadfence_cluster();
__device__ void __cluster_barrier_arrive(), __cluster_barrier_arrive_relaxed(), __cluster_barrier_wait();
__device__ dim3 __clusterDim(), __clusterRelativeBlockIdx(), __clusterGridDimInClusters(), __clusterIdx();
__device__ unsigned __clusterRelativeBlockRank(), __clusterSizeInBlocks(), __clusterDimIsSpecified();
__device__ void *__cluster_map_shared_rank(const void *, unsigned rank);
__device__ unsigned __cluster_query_shared_rank(const void *);
__device__ void __nanosleep(unsigned), __brkpt(), __prof_trigger(int);
__device__ __attribute__((noreturn)) void __trap();
__device__ long long clock64();

// Atomics

#define __CSC_SCOPED(T, name, ...)                                                                                     \
    __device__ T name(T *, __VA_ARGS__), name##_block(T *, __VA_ARGS__), name##_system(T *, __VA_ARGS__);
#define __CSC_INTEGER_ATOMICS(T)                                                                                       \
    __CSC_SCOPED(T, atomicMin, T) __CSC_SCOPED(T, atomicMax, T) __CSC_SCOPED(T, atomicAnd, T)                          \
    __CSC_SCOPED(T, atomicOr, T) __CSC_SCOPED(T, atomicXor, T)
#define __CSC_ATOMIC_ADD(T) __CSC_SCOPED(T, atomicAdd, T)
#define __CSC_ATOMIC_SUB(T) __CSC_SCOPED(T, atomicSub, T)
#define __CSC_ATOMIC_EXCHANGE(T) __CSC_SCOPED(T, atomicExch, T)
#define __CSC_ATOMIC_CAS(T) __CSC_SCOPED(T, atomicCAS, T, T)
__CSC_EACH(__CSC_INTEGER_ATOMICS, int, unsigned, long long, __CSC_ULL)
__CSC_EACH(__CSC_ATOMIC_ADD, int, unsigned, __CSC_ULL, float, float2, float4)
__CSC_EACH(__CSC_ATOMIC_SUB, int, unsigned)
__CSC_EACH(__CSC_ATOMIC_EXCHANGE, int, unsigned, __CSC_ULL, float)
__CSC_EACH(__CSC_ATOMIC_CAS, int, unsigned, __CSC_ULL, unsigned short)
__CSC_SCOPED(unsigned, atomicInc, unsigned)
__CSC_SCOPED(unsigned, atomicDec, unsigned)

template <class T> struct __csc_identity { typedef T type; };
template <bool, class T = void> struct __csc_enable_if {};
template <class T> struct __csc_enable_if<true, T> { typedef T type; };
template <bool, class Yes, class No> struct __csc_conditional { typedef No type; };
template <class Yes, class No> struct __csc_conditional<true, Yes, No> { typedef Yes type; };
template <class T> __CSC_ANY T &&__csc_declval();
#define __CSC_SAME(T) typename __csc_identity<T>::type

// Code from before sm_60 defines the double version itself, often as static. A template gives way to that.
#define __CSC_LATE_ATOMICS(suffix)                                                                                     \
    template <class = void> __device__ double atomicAdd##suffix(double *, double);                                     \
    template <class T> __device__ typename __csc_enable_if<sizeof(T) == 16, T>::type atomicExch##suffix(T *, T);       \
    template <class T> __device__ typename __csc_enable_if<sizeof(T) == 16, T>::type atomicCAS##suffix(T *, T, T);
__CSC_LATE_ATOMICS() __CSC_LATE_ATOMICS(_block) __CSC_LATE_ATOMICS(_system)

// Warp collectives

#define __CSC_SHUFFLE(T, name, Lane)                                                                                   \
    __device__ T name(T, Lane, int width = 32), name##_sync(unsigned mask, T, Lane, int width = 32);
#define __CSC_SHUFFLES(T)                                                                                              \
    __CSC_SHUFFLE(T, __shfl, int) __CSC_SHUFFLE(T, __shfl_xor, int)                                                    \
    __CSC_SHUFFLE(T, __shfl_up, unsigned) __CSC_SHUFFLE(T, __shfl_down, unsigned)
#define __CSC_MATCH(T)                                                                                                 \
    __device__ unsigned __match_any_sync(unsigned mask, T), __match_all_sync(unsigned mask, T, int *predicate);
#define __CSC_REDUCE(T)                                                                                                \
    __device__ T __reduce_add_sync(unsigned, T), __reduce_min_sync(unsigned, T), __reduce_max_sync(unsigned, T);
__CSC_EACH(__CSC_SHUFFLES, int, unsigned, long, unsigned long, long long, __CSC_ULL, float, double)
__CSC_EACH(__CSC_MATCH, int, unsigned, long, unsigned long, long long, __CSC_ULL, float, double)
__CSC_EACH(__CSC_REDUCE, int, unsigned)
__device__ unsigned __reduce_and_sync(unsigned, unsigned), __reduce_or_sync(unsigned, unsigned);
__device__ unsigned __reduce_xor_sync(unsigned, unsigned);
__device__ int __all(int), __any(int), __all_sync(unsigned, int), __any_sync(unsigned, int), __uni_sync(unsigned, int);
__device__ unsigned __ballot(int), __ballot_sync(unsigned, int), __activemask();

// Loads, stores and address spaces. The extra parameter makes a project's own one-parameter template the better match.

#define __CSC_LOAD(name) template <class T, class... None> __device__ T name(const T *, None...);
#define __CSC_STORE(name) template <class T, class... None> __device__ void name(T *, __CSC_SAME(T), None...);
__CSC_EACH(__CSC_LOAD, __ldg, __ldca, __ldcg, __ldcs, __ldlu, __ldcv)
__CSC_EACH(__CSC_STORE, __stwb, __stcg, __stcs, __stwt)
#define __CSC_CONVERT_ADDRESS(space)                                                                                   \
    __device__ size_t __cvta_generic_to_##space(const void *); __device__ void *__cvta_##space##_to_generic(size_t);
#define __CSC_TEST_ADDRESS(space) __device__ unsigned __is##space(const void *);
__CSC_EACH(__CSC_CONVERT_ADDRESS, global, shared, constant, local, grid_constant)
__CSC_EACH(__CSC_TEST_ADDRESS, Global, Shared, Constant, Local, GridConstant, CtaShared, ClusterShared)
extern "C" __device__ unsigned __nvvm_get_smem_pointer(void *);

// Integer arithmetic. The 24-bit products have bodies because old code computes its indices with them.

inline __device__ int __mul24(int a, int b) { return a * b; }
inline __device__ unsigned __umul24(unsigned a, unsigned b) { return a * b; }
__device__ int __popc(unsigned), __popcll(__CSC_ULL), __clz(int), __clzll(long long), __ffs(int), __ffsll(long long);
__device__ int __mulhi(int, int), __hadd(int, int), __rhadd(int, int);
__device__ unsigned __brev(unsigned), __fns(unsigned, unsigned, int), __sad(int, int, unsigned);
__device__ long long __mul64hi(long long, long long);
__device__ __CSC_ULL __umul64hi(__CSC_ULL, __CSC_ULL), __brevll(__CSC_ULL);
#define __CSC_WORDS_1(name) __device__ unsigned name(unsigned);
#define __CSC_WORDS_2(name) __device__ unsigned name(unsigned, unsigned);
#define __CSC_WORDS_3(name) __device__ unsigned name(unsigned, unsigned, unsigned);
__CSC_EACH(__CSC_WORDS_2, __umulhi, __uhadd, __urhadd)
__CSC_EACH(__CSC_WORDS_3, __byte_perm, __usad, __funnelshift_l, __funnelshift_lc, __funnelshift_r, __funnelshift_rc)
#define __CSC_SIMD_1(name) __CSC_WORDS_1(__v##name##2) __CSC_WORDS_1(__v##name##4)
#define __CSC_SIMD_2(name) __CSC_WORDS_2(__v##name##2) __CSC_WORDS_2(__v##name##4)
#define __CSC_SIMD_COMPARE(name) __CSC_SIMD_2(cmp##name) __CSC_SIMD_2(set##name)
__CSC_EACH(__CSC_SIMD_1, abs, absss, neg, negss)
__CSC_EACH(__CSC_SIMD_2, add, addss, addus, sub, subss, subus, avgs, avgu, haddu, absdiffs, absdiffu, sads, sadu)
__CSC_EACH(__CSC_SIMD_2, maxs, maxu, mins, minu)
__CSC_EACH(__CSC_SIMD_COMPARE, eq, ne, ges, geu, gts, gtu, les, leu, lts, ltu)
#define __CSC_DPX(T, extreme, suffix)                                                                                  \
    __CSC_ANY T __vi##extreme##3_##suffix(T, T, T), __viadd##extreme##_##suffix(T, T, T);                              \
    __CSC_ANY T __vi##extreme##_##suffix(T, T), __vib##extreme##_##suffix(T, T, bool *, bool * = nullptr);
#define __CSC_DPX_TYPES(extreme)                                                                                       \
    __CSC_DPX(int, extreme, s32) __CSC_DPX(int, extreme, s32_relu) __CSC_DPX(unsigned, extreme, u32)                   \
    __CSC_DPX(unsigned, extreme, s16x2) __CSC_DPX(unsigned, extreme, s16x2_relu) __CSC_DPX(unsigned, extreme, u16x2)
__CSC_EACH(__CSC_DPX_TYPES, min, max)
#define __CSC_DOT(T, Shorts, Chars)                                                                                    \
    __device__ T __dp4a(T, T, T), __dp2a_lo(T, T, T), __dp2a_hi(T, T, T);                                              \
    __device__ T __dp4a(Chars, Chars, T), __dp2a_lo(Shorts, Chars, T), __dp2a_hi(Shorts, Chars, T);
__CSC_DOT(int, short2, char4) __CSC_DOT(unsigned, ushort2, uchar4)
__CSC_ANY unsigned short __nv_bswap16(unsigned short);
__CSC_ANY unsigned __nv_bswap32(unsigned);
__CSC_ANY __CSC_ULL __nv_bswap64(__CSC_ULL);

// Floating point

#define __CSC_FAST(name) __device__ float name(float);
__CSC_EACH(__CSC_FAST, __expf, __exp10f, __logf, __log2f, __log10f, __sinf, __cosf, __tanf, __tanhf, __saturatef)
__device__ float __powf(float, float), __fdividef(float, float), __frsqrt_rn(float);
__device__ void __sincosf(float, float *, float *);
#define __CSC_ROUNDED(Result, name, ...)                                                                               \
    __CSC_ANY Result name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
#define __CSC_ROUNDED_FAMILY(T, prefix)                                                                                \
    __CSC_ROUNDED(T, prefix##add, T, T) __CSC_ROUNDED(T, prefix##sub, T, T) __CSC_ROUNDED(T, prefix##mul, T, T)        \
    __CSC_ROUNDED(T, prefix##div, T, T) __CSC_ROUNDED(T, prefix##rcp, T) __CSC_ROUNDED(T, prefix##sqrt, T)             \
    __CSC_ROUNDED(int, __##T##2int, T) __CSC_ROUNDED(unsigned, __##T##2uint, T)                                        \
    __CSC_ROUNDED(long long, __##T##2ll, T) __CSC_ROUNDED(__CSC_ULL, __##T##2ull, T)                                   \
    __CSC_ROUNDED(T, __int2##T, int) __CSC_ROUNDED(T, __uint2##T, unsigned)                                            \
    __CSC_ROUNDED(T, __ll2##T, long long) __CSC_ROUNDED(T, __ull2##T, __CSC_ULL)
__CSC_ROUNDED_FAMILY(float, __f) __CSC_ROUNDED_FAMILY(double, __d)
__CSC_ROUNDED(float, __fmaf, float, float, float) __CSC_ROUNDED(float, __fmaf_ieee, float, float, float)
__CSC_ROUNDED(double, __fma, double, double, double) __CSC_ROUNDED(float, __double2float, double)
__CSC_ROUNDED(float2, __fadd2, float2, float2) __CSC_ROUNDED(float2, __fmul2, float2, float2)
__CSC_ROUNDED(float2, __ffma2, float2, float2, float2)
__device__ int __float_as_int(float), __double2hiint(double), __double2loint(double);
__device__ unsigned __float_as_uint(float);
__device__ float __int_as_float(int), __uint_as_float(unsigned);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long), __hiloint2double(int, int);
__device__ int __isnanf(float), __isinff(float), __finitef(float), __signbitf(float);
__device__ int __isnan(double), __isinf(double), __finite(double), __signbit(double);

// Spellings that later toolkits dropped. As templates they give way to a project's own functions of the same names.
template <class = void> __device__ float saturate(float);
template <class = void> __device__ float int_as_float(int);
template <class = void> __device__ int float_as_int(float);
template <class = void> __device__ bool any(bool vote) { return __any(vote); }
template <class = void> __device__ bool all(bool vote) { return __all(vote); }
template <class = void> __device__ unsigned ballot(bool vote) { return __ballot(vote); }
template <class = void> __device__ int syncthreads_count(bool vote) { return __syncthreads_count(vote); }
template <class = void> __device__ bool syncthreads_and(bool vote) { return __syncthreads_and(vote); }
template <class = void> __device__ bool syncthreads_or(bool vote) { return __syncthreads_or(vote); }
