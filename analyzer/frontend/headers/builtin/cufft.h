// The common types and calls of cuFFT.
#pragma once
#pragma clang system_header

#include "cuComplex.h"

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef enum cufftResult_t { CUFFT_SUCCESS } cufftResult;
typedef enum cufftType_t { CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z } cufftType;

#define __CSC_CUFFT_CALL(name) template <class... Arguments> cufftResult cufft##name(Arguments...);
__CSC_EACH(__CSC_CUFFT_CALL, Create, Destroy, SetStream, Plan1d, Plan2d, Plan3d, PlanMany, MakePlan1d, MakePlan2d,
           MakePlan3d)
__CSC_EACH(__CSC_CUFFT_CALL, ExecR2C, ExecC2R, ExecC2C, ExecD2Z, ExecZ2D, ExecZ2Z)
