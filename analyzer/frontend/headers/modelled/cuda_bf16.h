// The bfloat16 type and its pair.
#pragma once
#pragma clang system_header
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

// As one declaration, which a walk over the unit can pass without loading its parts.
extern "C++" {
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CSC_HALF_CONVERSIONS(T) __CSC_ANY explicit T(__half);
#else
#define __CSC_HALF_CONVERSIONS(T) __CSC_ANY explicit T(__half); __CSC_ALL_HALF_CONVERSIONS(T)
#endif
#define __CSC_H __nv_bfloat16
#define __CSC_H2 __nv_bfloat162
__CSC_HALF_TYPES(__nv_bfloat16, __nv_bfloat162)
__CSC_HALF_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)
#undef __CSC_HALF_CONVERSIONS
#undef __CSC_H
#undef __CSC_H2

#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__CSC_HALF_OPERATORS(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__CSC_HALF_OPERATORS(__nv_bfloat162)
#endif
}

#define __CUDA_BF16_TYPES_EXIST__
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
