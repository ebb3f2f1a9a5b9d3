// What nvcc gives a file that includes nothing. It is force-included first, in place of clang's own wrapper.
//
// Flags:  -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_NN -resource-dir DIR
//         -std=c++11 or later (nvcc's default is c++17)
//         -I HEADERS/modelled         before every other folder, the project's too
//         -include HEADERS/prelude.h
//         -Wno-everything             clang makes errors of several things that nvcc only warns about
// and, with a toolkit:   -DCUSYNCCHECK_TOOLKIT -isystem TOOLKIT/include -isystem TOOLKIT/include/cccl
// or, without one:       -isystem HEADERS/builtin
// No SDK version is needed: both of the functions that clang may call for a launch are declared.
//
// __managed__ is the device attribute plus annotate("managed"), since clang knows that qualifier only in HIP.
#pragma once
#pragma clang system_header

#define __CUDACC__ 1
#define __NVCC__ 1
// Libraries know clang's CUDA mode by this, and leave out what it cannot compile: CUTLASS, all of Blackwell.
#undef __CUDA__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif

#include "implicit/qualifiers.h"
#include "modelled/cusynccheck_primitives.h"

#include "implicit/c_library.h"

#ifdef CUSYNCCHECK_TOOLKIT
// The toolkit supplies the types and the host API. Its device side is written for nvcc alone, so these guards keep it
// out, and intrinsics.h stands in for it.
#define __HOST_CONFIG_H__
#define __COMMON_FUNCTIONS_H__
#define __MATH_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_DOUBLE_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __CUDA_DEVICE_RUNTIME_API_H__
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_35_ATOMIC_FUNCTIONS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_35_INTRINSICS_H__
#define __SM_61_INTRINSICS_H__
#define __SURFACE_FUNCTIONS_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_FETCH_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__
#include <cuda_runtime.h>
// Again, because the toolkit has just put nvcc's definitions in place of ours.
#include "implicit/qualifiers.h"
// CUDA 13 dropped these names, which most code for Hopper uses.
#if CUDART_VERSION >= 13000
#define PFN_cuTensorMapEncodeTiled PFN_cuTensorMapEncodeTiled_v12000
#define PFN_cuTensorMapEncodeIm2col PFN_cuTensorMapEncodeIm2col_v12000
#endif
#else
#include "builtin/cuda_runtime.h"
#endif

// Only now: it would make the toolkit's runtime header read all of <functional>.
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
const __device__ int warpSize = 32;

#include "implicit/device_runtime.h"
#include "implicit/intrinsics.h"
#include "implicit/sampling.h"
#include "implicit/textures.h"
#include "modelled/cusynccheck_builtin_atomics.h"
