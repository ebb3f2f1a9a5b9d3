// The 4-bit and 6-bit float formats.
#pragma once
#pragma clang system_header

#include "cuda_fp8.h"

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t, __nv_fp6_storage_t;
typedef unsigned short __nv_fp4x4_storage_t, __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
enum __nv_fp4_interpretation_t { __NV_E2M1 };
enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };

#define __CSC_PACKED_FLOATS(fp, format)                                                                                \
    __CSC_TINY_FLOAT(__nv_##fp##_##format, __nv_##fp##_storage_t)                                                      \
    __CSC_TINY_FLOAT(__nv_##fp##x2_##format, __nv_##fp##x2_storage_t)                                                  \
    __CSC_TINY_FLOAT(__nv_##fp##x4_##format, __nv_##fp##x4_storage_t)
__CSC_PACKED_FLOATS(fp4, e2m1) __CSC_PACKED_FLOATS(fp6, e2m3) __CSC_PACKED_FLOATS(fp6, e3m2)

#define __CSC_PACKING(fp, from)                                                                                        \
    __CSC_CONVERSION(__nv_##fp##_storage_t, from##_to_##fp)                                                            \
    __CSC_CONVERSION(__nv_##fp##x2_storage_t, from##2_to_##fp##x2)
#define __CSC_PACKINGS(fp)                                                                                             \
    __CSC_PACKING(fp, float) __CSC_PACKING(fp, double) __CSC_PACKING(fp, halfraw) __CSC_PACKING(fp, bfloat16raw)       \
    __CSC_CONVERSION(__half_raw, fp##_to_halfraw) __CSC_CONVERSION(__half2_raw, fp##x2_to_halfraw2)
__CSC_PACKINGS(fp4) __CSC_PACKINGS(fp6)
