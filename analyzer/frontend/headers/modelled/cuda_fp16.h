// The half-precision type and its pair.
#pragma once
#pragma clang system_header
#define __CUDA_FP16_H__

#include "cusynccheck_half.h"

// As one declaration, which a walk over the unit can pass without loading its parts.
extern "C++" {
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __CSC_HALF_CONVERSIONS(T)
#else
#define __CSC_HALF_CONVERSIONS(T) __CSC_ALL_HALF_CONVERSIONS(T)
#endif
#define __CSC_H __half
#define __CSC_H2 __half2
__CSC_HALF_TYPES(__half, __half2)
__CSC_HALF_FUNCTIONS(__half, __half2, half, half2)
#undef __CSC_HALF_CONVERSIONS
#undef __CSC_H
#undef __CSC_H2

#ifndef __CUDA_NO_HALF_OPERATORS__
__CSC_HALF_OPERATORS(__half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__CSC_HALF_OPERATORS(__half2)
#endif
}

#define __CUDA_FP16_TYPES_EXIST__
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
