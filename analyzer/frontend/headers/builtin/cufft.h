// The common types and calls of cuFFT.
#pragma once
#pragma clang system_header
#define _CUFFT_H_

#include "cuComplex.h"

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
#define __CSC_PREFIX CUFFT_
typedef enum cufftResult_t {
    __CSC_NAMES(SUCCESS, INVALID_PLAN, ALLOC_FAILED, INVALID_TYPE, INVALID_VALUE, INTERNAL_ERROR, EXEC_FAILED,
                SETUP_FAILED, INVALID_SIZE, UNALIGNED_DATA, INCOMPLETE_PARAMETER_LIST, INVALID_DEVICE, PARSE_ERROR)
    __CSC_NAMES(NO_WORKSPACE, NOT_IMPLEMENTED, LICENSE_ERROR, NOT_SUPPORTED, MISSING_DEPENDENCY, NVRTC_FAILURE,
                NVJITLINK_FAILURE, NVSHMEM_FAILURE)
} cufftResult;
#undef __CSC_PREFIX
typedef enum cufftType_t { CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z } cufftType;

#define __CSC_CUFFT_CALL(name) template <class... Arguments> cufftResult cufft##name(Arguments...);
__CSC_EACH(__CSC_CUFFT_CALL, Create, Destroy, SetStream, Plan1d, Plan2d, Plan3d, PlanMany, MakePlan1d, MakePlan2d,
           MakePlan3d)
__CSC_EACH(__CSC_CUFFT_CALL, ExecR2C, ExecC2R, ExecC2C, ExecD2Z, ExecZ2D, ExecZ2Z)
