// cuRAND's host interface.
#pragma once
#pragma clang system_header
#define CURAND_H_

#define __CSC_PREFIX CURAND_STATUS_
typedef enum curandStatus {
    __CSC_NAMES(SUCCESS, VERSION_MISMATCH, NOT_INITIALIZED, ALLOCATION_FAILED, TYPE_ERROR, OUT_OF_RANGE,
                LENGTH_NOT_MULTIPLE, DOUBLE_PRECISION_REQUIRED, LAUNCH_FAILURE, PREEXISTING_FAILURE,
                INITIALIZATION_FAILED, ARCH_MISMATCH, INTERNAL_ERROR)
} curandStatus_t;
#undef __CSC_PREFIX
typedef struct curandGenerator_st *curandGenerator_t;
typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
    CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SOBOL64
} curandRngType_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

#define __CSC_CURAND_CALL(name) template <class... Arguments> curandStatus_t curand##name(Arguments...);
__CSC_EACH(__CSC_CURAND_CALL, CreateGenerator, CreateGeneratorHost, DestroyGenerator, SetStream, SetGeneratorOffset,
           SetPseudoRandomGeneratorSeed, SetQuasiRandomGeneratorDimensions, Generate, GenerateUniform,
           GenerateUniformDouble, GenerateNormal, GenerateNormalDouble, GenerateLogNormal, GeneratePoisson)
