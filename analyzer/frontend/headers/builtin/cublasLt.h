// The common types and calls of cuBLASLt.
#pragma once
#pragma clang system_header

#include "cublas_v2.h"

#define __CSC_CUBLASLT_HANDLE(name)                                                                                    \
    typedef struct cublasLt##name##Opaque_t { uint64_t data[32]; } *cublasLt##name##_t;
__CSC_EACH(__CSC_CUBLASLT_HANDLE, Handle, MatmulDesc, MatrixLayout, MatmulPreference)
struct cublasLtMatmulAlgo_t { uint64_t data[8]; };
struct cublasLtMatmulHeuristicResult_t { cublasLtMatmulAlgo_t algo; size_t workspaceSize; cublasStatus_t state; };

#define __CSC_PREFIX CUBLASLT_EPILOGUE_
enum cublasLtEpilogue_t {
    __CSC_NAMES(DEFAULT, BIAS, RELU, RELU_BIAS, GELU, GELU_BIAS, GELU_AUX, GELU_AUX_BIAS, DGELU, DGELU_BGRAD, BGRADA,
                BGRADB)
};
#undef __CSC_PREFIX
#define __CSC_PREFIX CUBLASLT_MATMUL_DESC_
enum cublasLtMatmulDescAttributes_t {
    __CSC_NAMES(TRANSA, TRANSB, SCALE_TYPE, POINTER_MODE, EPILOGUE, BIAS_POINTER, BIAS_DATA_TYPE, EPILOGUE_AUX_POINTER,
                EPILOGUE_AUX_LD, A_SCALE_POINTER, B_SCALE_POINTER, D_SCALE_POINTER)
};
#undef __CSC_PREFIX
enum cublasLtMatrixLayoutAttribute_t {
    CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
};
enum cublasLtMatmulPreferenceAttributes_t { CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES };

#define __CSC_CUBLASLT_OBJECT(name)                                                                                    \
    __CSC_CUBLAS_CALL(Lt##name##Create) __CSC_CUBLAS_CALL(Lt##name##Init) __CSC_CUBLAS_CALL(Lt##name##Destroy)         \
    __CSC_CUBLAS_CALL(Lt##name##SetAttribute)
__CSC_EACH(__CSC_CUBLASLT_OBJECT, MatmulDesc, MatrixLayout, MatmulPreference)
__CSC_EACH(__CSC_CUBLAS_CALL, LtCreate, LtDestroy, LtMatmul, LtMatmulAlgoGetHeuristic)
