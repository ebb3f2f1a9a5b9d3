// The common types and calls of cuBLAS.
#pragma once
#pragma clang system_header
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VERSION 130000

#include "cuComplex.h"
#include <cuda_bf16.h>

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
#define __CSC_PREFIX CUBLAS_STATUS_
enum cublasStatus_t {
    __CSC_NAMES(SUCCESS, NOT_INITIALIZED, ALLOC_FAILED, INVALID_VALUE, ARCH_MISMATCH, MAPPING_ERROR, EXECUTION_FAILED,
                INTERNAL_ERROR, NOT_SUPPORTED, LICENSE_ERROR)
};
#undef __CSC_PREFIX
#define __CSC_PREFIX CUBLAS_
enum cublasOperation_t { __CSC_NAMES(OP_N, OP_T, OP_C) };
enum cublasFillMode_t { __CSC_NAMES(FILL_MODE_LOWER, FILL_MODE_UPPER, FILL_MODE_FULL) };
enum cublasDiagType_t { __CSC_NAMES(DIAG_NON_UNIT, DIAG_UNIT) };
enum cublasSideMode_t { __CSC_NAMES(SIDE_LEFT, SIDE_RIGHT) };
enum cublasPointerMode_t { __CSC_NAMES(POINTER_MODE_HOST, POINTER_MODE_DEVICE) };
enum cublasMath_t { __CSC_NAMES(DEFAULT_MATH, TENSOR_OP_MATH, PEDANTIC_MATH, TF32_TENSOR_OP_MATH) };
enum cublasGemmAlgo_t { __CSC_NAMES(GEMM_DEFAULT, GEMM_DFALT, GEMM_DEFAULT_TENSOR_OP, GEMM_DFALT_TENSOR_OP) };
enum cublasComputeType_t {
    __CSC_NAMES(COMPUTE_16F, COMPUTE_32F, COMPUTE_32F_FAST_16F, COMPUTE_32F_FAST_16BF, COMPUTE_32F_FAST_TF32,
                COMPUTE_64F, COMPUTE_32I)
};
#undef __CSC_PREFIX

const char *cublasGetStatusString(cublasStatus_t), *cublasGetStatusName(cublasStatus_t);
#define __CSC_CUBLAS_CALL(name) template <class... Arguments> cublasStatus_t cublas##name(Arguments...);
#define __CSC_CUBLAS_TYPED(name)                                                                                       \
    __CSC_CUBLAS_CALL(S##name) __CSC_CUBLAS_CALL(D##name) __CSC_CUBLAS_CALL(C##name) __CSC_CUBLAS_CALL(Z##name)
__CSC_EACH(__CSC_CUBLAS_CALL, Create, Destroy, SetStream, GetStream, SetMathMode, GetMathMode, SetPointerMode,
           SetWorkspace, SetVector, GetVector, SetMatrix, GetMatrix, Isamax, Idamax)
__CSC_EACH(__CSC_CUBLAS_CALL, GemmEx, GemmBatchedEx, GemmStridedBatchedEx, SgemmEx, Hgemm, HgemmStridedBatched)
__CSC_EACH(__CSC_CUBLAS_TYPED, axpy, scal, copy, dot, nrm2, asum, gemv, ger, geam, gemm, gemmBatched,
           gemmStridedBatched, syrk, trsm, trsmBatched, getrfBatched)
