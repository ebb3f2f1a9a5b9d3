// The C interface to barrier objects. As in <cuda/barrier>, arriving and waiting are opaque.
#pragma once
#pragma clang system_header

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

inline __device__ uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
inline __device__ void __mbarrier_init(__mbarrier_t *object, uint32_t count) { *object = count; }
inline __device__ void __mbarrier_inval(__mbarrier_t *) {}
inline __device__ __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *object) {
    __csc_read(object, sizeof *object);
    __csc_opaque_sync();
    return __csc_unknown<__mbarrier_token_t>();
}
inline __device__ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *object) {
    return __mbarrier_arrive(object);
}
__device__ uint32_t __mbarrier_token_pending_count(__mbarrier_token_t);

#define __CSC_MBARRIER_WAIT(name)                                                                                      \
    inline __device__ bool __mbarrier_##name(__mbarrier_t *, uint64_t phase, uint32_t nanoseconds = 0) {               \
        return __csc_opaque_sync(), __csc_unknown<bool>();                                                             \
    }
__CSC_EACH(__CSC_MBARRIER_WAIT, test_wait, test_wait_parity, try_wait, try_wait_parity)
