// Complex numbers in both precisions.
#pragma once
#pragma clang system_header
#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __CSC_COMPLEX(T, Real, f)                                                                                      \
    __CSC_ANY T make_##T(Real, Real), cuConj##f(T), cuCfma##f(T, T, T);                                                \
    __CSC_ANY T cuCadd##f(T, T), cuCsub##f(T, T), cuCmul##f(T, T), cuCdiv##f(T, T);                                    \
    __CSC_ANY Real cuCreal##f(T), cuCimag##f(T), cuCabs##f(T);
__CSC_COMPLEX(cuFloatComplex, float, f)
__CSC_COMPLEX(cuDoubleComplex, double, )
__CSC_ANY cuComplex make_cuComplex(float, float), cuComplexDoubleToFloat(cuDoubleComplex);
__CSC_ANY cuDoubleComplex cuComplexFloatToDouble(cuComplex);
