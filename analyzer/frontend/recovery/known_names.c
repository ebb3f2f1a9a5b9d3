// The table of well-known names and their headers.
#include "analyzer/frontend/recovery/known_names.h"

#include "analyzer/base/text.h"

typedef struct KnownNames {
    const char *scope, *header;
    const char *names;  // separated by spaces
    const char *prefix; // of further names, or NULL
} KnownNames;

static const KnownNames known_names[] = {
    {"", "stdint.h",
     "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t INT32_MAX UINT32_MAX "
     "INT64_MAX UINT64_MAX SIZE_MAX"},
    {"", "float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"},
    {"", "limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX ULLONG_MAX CHAR_BIT"},
    {"", "stdio.h", "FILE stderr stdout fprintf snprintf sprintf fflush"},
    {"", "assert.h", "assert"},
    {"", "cuda_fp16.h", "half half2 __half __half2 __float2half __float2half_rn __half2float"},
    {"", "cuda_bf16.h", "nv_bfloat16 nv_bfloat162 __nv_bfloat16 __nv_bfloat162 __float2bfloat16 __bfloat162float"},
    {"", "cuda_fp8.h", "", "__nv_fp8"},
    {"", "cuComplex.h", "cuComplex cuFloatComplex cuDoubleComplex"},
    {"", "math_constants.h", "", "CUDART_INF"},
    {"", "curand_kernel.h", "curand curand_init curand_uniform curand_uniform4 curand_normal", "curandState"},
    {"", "cuda_pipeline.h", "", "__pipeline_"},
    {"", "cub/cub.cuh", "cub"},
    {"", "thrust/thrust.h", "thrust"},
    {"", "cooperative_groups.h", "cooperative_groups"},
    {"", "mma.h", "nvcuda"},
    {"", "cusynccheck_torch.h", "at c10 torch gpuAtomicAdd TORCH_CHECK C10_WARP_SIZE", "AT_DISPATCH_"},
    {"cuda", "cuda/atomic", "atomic atomic_ref", "thread_scope"},
    {"cuda", "cuda/barrier", "barrier"},
    {"cuda", "cuda/pipeline", "pipeline make_pipeline memcpy_async"},
    {"std", "algorithm", "min max sort fill copy find reverse transform clamp min_element max_element"},
    {"std", "array", "array"},
    {"std", "cstdint", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t"},
    {"std", "functional", "function plus less greater"},
    {"std", "iostream", "cout cerr endl ostream"},
    {"std", "limits", "numeric_limits"},
    {"std", "map", "map"},
    {"std", "memory", "unique_ptr shared_ptr make_unique make_shared"},
    {"std", "optional", "optional nullopt"},
    {"std", "sstream", "stringstream ostringstream"},
    {"std", "stdexcept", "runtime_error invalid_argument logic_error"},
    {"std", "string", "string to_string"},
    {"std", "tuple", "tuple make_tuple tie get"},
    {"std", "type_traits", "enable_if enable_if_t conditional conditional_t decay_t true_type false_type", "is_"},
    {"std", "unordered_map", "unordered_map"},
    {"std", "utility", "pair make_pair move forward swap"},
    {"std", "vector", "vector"},
};

const char *known_name_header(const char *scope, const Token *name) {
    for (const KnownNames *known = known_names; known < known_names + COUNT_OF(known_names); known++)
        if (string_equals(known->scope, scope) &&
            (token_is_any(name, known->names) || (known->prefix && token_starts_with(name, known->prefix))))
            return known->header;
    return NULL;
}
