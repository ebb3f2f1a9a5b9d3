// The C interface to mbarriers.
#pragma once
#pragma clang system_header

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

inline __device__ uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
inline __device__ void __mbarrier_init(__mbarrier_t *object, uint32_t count) { __csc_mbarrier_init(object, count); }
inline __device__ void __mbarrier_inval(__mbarrier_t *object) { __csc_mbarrier_invalidate(object); }
inline __device__ __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *object) {
    return __csc_mbarrier_arrive(object, 1, __ATOMIC_RELEASE, __csc_scope_block);
}
inline __device__ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *object) {
    return __csc_mbarrier_drop(object, 1, __ATOMIC_RELEASE, __csc_scope_block);
}
inline __device__ uint32_t __mbarrier_token_pending_count(__mbarrier_token_t) { return __csc_unknown<uint32_t>(); }

#define __CSC_MBARRIER_TESTS(name)                                                                                     \
    inline __device__ bool __mbarrier_##name(__mbarrier_t *object, __mbarrier_token_t token, uint32_t time = 0) {      \
        return __csc_mbarrier_test(object, token, __ATOMIC_ACQUIRE, __csc_scope_block);                                \
    }                                                                                                                  \
    inline __device__ bool __mbarrier_##name##_parity(__mbarrier_t *object, bool parity, uint32_t time = 0) {          \
        return __csc_mbarrier_test_parity(object, parity, __ATOMIC_ACQUIRE, __csc_scope_block);                        \
    }
__CSC_EACH(__CSC_MBARRIER_TESTS, test_wait, try_wait)
