// The 4-bit float format.
#pragma once
#pragma clang system_header

#include "cuda_fp8.h"

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
enum __nv_fp4_interpretation_t { __NV_E2M1 };

__CSC_TINY_FLOAT(__nv_fp4_e2m1, __nv_fp4_storage_t)
__CSC_TINY_FLOAT(__nv_fp4x2_e2m1, __nv_fp4x2_storage_t)
__CSC_TINY_FLOAT(__nv_fp4x4_e2m1, __nv_fp4x4_storage_t)
__CSC_CONVERSION(__nv_fp4_storage_t, float_to_fp4) __CSC_CONVERSION(__nv_fp4x2_storage_t, float2_to_fp4x2)
__CSC_CONVERSION(__half_raw, fp4_to_halfraw) __CSC_CONVERSION(__half2_raw, fp4x2_to_halfraw2)
