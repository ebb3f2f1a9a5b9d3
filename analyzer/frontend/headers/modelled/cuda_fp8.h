// The 8-bit float formats: storage, and explicit conversions from and to anything.
#pragma once
#pragma clang system_header
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

template <class To, class... From> __CSC_ANY To __csc_convert(From...);
#define __CSC_TINY_FLOAT(name, Storage)                                                                                \
    struct name {                                                                                                      \
        name() = default;                                                                                              \
        template <class... From> __CSC_ANY explicit name(From... values) : __x(__csc_convert<Storage>(values...)) {}   \
        template <class To> __CSC_ANY explicit operator To() const { return __csc_convert<To>(__x); }                  \
        Storage __x;                                                                                                   \
    };
#define __CSC_FP8(format)                                                                                              \
    __CSC_TINY_FLOAT(__nv_fp8_##format, __nv_fp8_storage_t)                                                            \
    __CSC_TINY_FLOAT(__nv_fp8x2_##format, __nv_fp8x2_storage_t)                                                        \
    __CSC_TINY_FLOAT(__nv_fp8x4_##format, __nv_fp8x4_storage_t)
__CSC_EACH(__CSC_FP8, e4m3, e5m2, e8m0)

#define __CSC_CONVERSION(Result, name) template <class... Arguments> __CSC_ANY Result __nv_cvt_##name(Arguments...);
#define __CSC_TO_FP8(from)                                                                                             \
    __CSC_CONVERSION(__nv_fp8_storage_t, from##_to_fp8) __CSC_CONVERSION(__nv_fp8_storage_t, from##_to_e8m0)
#define __CSC_TO_FP8_PAIR(from)                                                                                        \
    __CSC_CONVERSION(__nv_fp8x2_storage_t, from##_to_fp8x2) __CSC_CONVERSION(__nv_fp8x2_storage_t, from##_to_e8m0x2)
__CSC_EACH(__CSC_TO_FP8, float, double, halfraw, bfloat16raw)
__CSC_EACH(__CSC_TO_FP8_PAIR, float2, double2, halfraw2, bfloat16raw2)
__CSC_CONVERSION(__nv_fp8x2_storage_t, bfloat162raw_to_e8m0x2)
__CSC_CONVERSION(__half_raw, fp8_to_halfraw) __CSC_CONVERSION(__half2_raw, fp8x2_to_halfraw2)
__CSC_CONVERSION(__nv_bfloat16_raw, e8m0_to_bf16raw) __CSC_CONVERSION(__nv_bfloat162_raw, e8m0x2_to_bf162raw)
