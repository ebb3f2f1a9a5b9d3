// The atomics that the compilers have built in, as atomic primitives with an order and a scope.
#pragma once
#pragma clang system_header

// Records have no ==.
template <class T> __CSC_ANY auto __csc_equal(T a, T b, int) -> decltype(bool(a == b)) { return a == b; }
template <class T> __CSC_ANY bool __csc_equal(T, T, long) { return __csc_unknown<bool>(); }

template <class T, class Arg>
__CSC_ANY bool __csc_compare_exchange(volatile T *word, Arg *expected, T desired, int order, int scope) {
    T wanted = *expected;
    T found = __csc_atomic_cas(word, wanted, desired, order, scope);
    if (__csc_equal(found, wanted, 0))
        return true;
    *expected = found;
    return false;
}

// The forms that both families have. `SCOPE` is a last parameter, if there is one.
#define __CSC_BUILTIN_ATOMICS(prefix, SCOPE, scope)                                                                    \
    template <class T> __CSC_ANY T prefix##load_n(const volatile T *word, int order SCOPE) {                           \
        return __csc_atomic_load(word, order, scope);                                                                  \
    }                                                                                                                  \
    template <class T, class Arg> __CSC_ANY void prefix##load(const volatile T *word, Arg *result, int order SCOPE) {  \
        *result = __csc_atomic_load(word, order, scope);                                                               \
    }                                                                                                                  \
    template <class T, class Arg> __CSC_ANY void prefix##store_n(volatile T *word, Arg value, int order SCOPE) {       \
        __csc_atomic_store(word, value, order, scope);                                                                 \
    }                                                                                                                  \
    template <class T, class Arg> __CSC_ANY void prefix##store(volatile T *word, Arg *value, int order SCOPE) {        \
        __csc_atomic_store(word, *value, order, scope);                                                                \
    }                                                                                                                  \
    template <class T, class Arg> __CSC_ANY T prefix##exchange_n(volatile T *word, Arg value, int order SCOPE) {       \
        return __csc_atomic_exchange(word, value, order, scope);                                                       \
    }                                                                                                                  \
    template <class T, class Arg, class Arg2>                                                                          \
    __CSC_ANY void prefix##exchange(volatile T *word, Arg *value, Arg2 *result, int order SCOPE) {                     \
        *result = __csc_atomic_exchange(word, *value, order, scope);                                                   \
    }                                                                                                                  \
    template <class T, class Arg, class Arg2>                                                                          \
    __CSC_ANY bool prefix##compare_exchange_n(volatile T *word, Arg *expected, Arg2 desired, bool,                     \
        int order, int SCOPE) {                                                                                        \
        return __csc_compare_exchange(word, expected, (T)desired, order, scope);                                       \
    }                                                                                                                  \
    template <class T, class Arg, class Arg2>                                                                          \
    __CSC_ANY bool prefix##compare_exchange(volatile T *word, Arg *expected, Arg2 *desired, bool,                      \
        int order, int SCOPE) {                                                                                        \
        return __csc_compare_exchange(word, expected, (T)*desired, order, scope);                                      \
    }                                                                                                                  \
    inline __CSC_ANY void prefix##thread_fence(int order SCOPE) { __csc_fence(order, scope); }

// nvcc's

enum {
    __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};
inline __CSC_ANY int __csc_scope_of(int scope) {
    return scope == __NV_THREAD_SCOPE_THREAD    ? __csc_scope_thread
           : scope == __NV_THREAD_SCOPE_BLOCK   ? __csc_scope_block
           : scope == __NV_THREAD_SCOPE_CLUSTER ? __csc_scope_cluster
           : scope == __NV_THREAD_SCOPE_DEVICE  ? __csc_scope_device
                                                : __csc_scope_system;
}

#define __CSC_NV_SCOPE , int scope = __NV_THREAD_SCOPE_SYSTEM
__CSC_BUILTIN_ATOMICS(__nv_atomic_, __CSC_NV_SCOPE, __csc_scope_of(scope))
#define __CSC_NV_UPDATE(name, primitive)                                                                               \
    template <class T> __device__ T __nv_atomic_fetch##name(T *word, __CSC_SAME(T) value, int order __CSC_NV_SCOPE) {  \
        return primitive(word, value, order, __csc_scope_of(scope));                                                   \
    }                                                                                                                  \
    template <class T> __device__ void __nv_atomic##name(T *word, __CSC_SAME(T) value, int order __CSC_NV_SCOPE) {     \
        primitive(word, value, order, __csc_scope_of(scope));                                                          \
    }
__CSC_NV_UPDATE(_add, __csc_atomic_add) __CSC_NV_UPDATE(_sub, __csc_atomic_sub)
__CSC_NV_UPDATE(_and, __csc_atomic_and) __CSC_NV_UPDATE(_or, __csc_atomic_or)
__CSC_NV_UPDATE(_xor, __csc_atomic_update) __CSC_NV_UPDATE(_min, __csc_atomic_update)
__CSC_NV_UPDATE(_max, __csc_atomic_update)

// GCC's. libclang does not show them as calls, so macros send them to functions, whose prefix messages leave out.

__CSC_BUILTIN_ATOMICS(__csc_builtin__atomic_, , __csc_scope_system)
#define __CSC_GCC_UPDATE(name, primitive, after)                                                                       \
    template <class T, class Arg>                                                                                      \
    __CSC_ANY T __csc_builtin__atomic_fetch_##name(volatile T *word, Arg value, int order) {                           \
        return primitive(word, value, order, __csc_scope_system);                                                      \
    }                                                                                                                  \
    template <class T, class Arg>                                                                                      \
    __CSC_ANY T __csc_builtin__atomic_##name##_fetch(volatile T *word, Arg value, int order) {                         \
        T old = primitive(word, value, order, __csc_scope_system);                                                     \
        return after;                                                                                                  \
    }                                                                                                                  \
    template <class T, class Arg> __CSC_ANY T __csc_builtin__sync_fetch_and_##name(volatile T *word, Arg value) {      \
        return primitive(word, value, __ATOMIC_SEQ_CST, __csc_scope_system);                                           \
    }                                                                                                                  \
    template <class T, class Arg> __CSC_ANY T __csc_builtin__sync_##name##_and_fetch(volatile T *word, Arg value) {    \
        return __csc_builtin__atomic_##name##_fetch(word, value, __ATOMIC_SEQ_CST);                                    \
    }
__CSC_GCC_UPDATE(add, __csc_atomic_add, old + value) __CSC_GCC_UPDATE(sub, __csc_atomic_sub, old - value)
__CSC_GCC_UPDATE(and, __csc_atomic_and, old & value) __CSC_GCC_UPDATE(or, __csc_atomic_or, old | value)
__CSC_GCC_UPDATE(xor, __csc_atomic_update, old ^ value) __CSC_GCC_UPDATE(nand, __csc_atomic_update, ~(old & value))

inline __CSC_ANY bool __csc_builtin__atomic_test_and_set(volatile void *flag, int order) {
    return __csc_atomic_exchange((volatile char *)flag, 1, order, __csc_scope_system);
}
inline __CSC_ANY void __csc_builtin__atomic_clear(volatile void *flag, int order) {
    __csc_atomic_store((volatile char *)flag, 0, order, __csc_scope_system);
}
template <class T, class Arg, class Arg2>
__CSC_ANY T __csc_builtin__sync_val_compare_and_swap(volatile T *word, Arg expected, Arg2 desired) {
    return __csc_atomic_cas(word, (T)expected, (T)desired, __ATOMIC_SEQ_CST, __csc_scope_system);
}
template <class T, class Arg, class Arg2>
__CSC_ANY bool __csc_builtin__sync_bool_compare_and_swap(volatile T *word, Arg expected, Arg2 desired) {
    return __csc_builtin__sync_val_compare_and_swap(word, expected, desired) == (T)expected;
}
template <class T, class Arg> __CSC_ANY T __csc_builtin__sync_lock_test_and_set(volatile T *word, Arg value) {
    return __csc_atomic_exchange(word, value, __ATOMIC_ACQUIRE, __csc_scope_system);
}
template <class T> __CSC_ANY void __csc_builtin__sync_lock_release(volatile T *word) {
    __csc_atomic_store(word, 0, __ATOMIC_RELEASE, __csc_scope_system);
}
inline __CSC_ANY void __csc_builtin__sync_synchronize() { __csc_fence(__ATOMIC_SEQ_CST, __csc_scope_system); }

#define __atomic_load_n(...) __csc_builtin__atomic_load_n(__VA_ARGS__)
#define __atomic_load(...) __csc_builtin__atomic_load(__VA_ARGS__)
#define __atomic_store_n(...) __csc_builtin__atomic_store_n(__VA_ARGS__)
#define __atomic_store(...) __csc_builtin__atomic_store(__VA_ARGS__)
#define __atomic_exchange_n(...) __csc_builtin__atomic_exchange_n(__VA_ARGS__)
#define __atomic_exchange(...) __csc_builtin__atomic_exchange(__VA_ARGS__)
#define __atomic_compare_exchange_n(...) __csc_builtin__atomic_compare_exchange_n(__VA_ARGS__)
#define __atomic_compare_exchange(...) __csc_builtin__atomic_compare_exchange(__VA_ARGS__)
#define __atomic_thread_fence(...) __csc_builtin__atomic_thread_fence(__VA_ARGS__)
#define __atomic_test_and_set(...) __csc_builtin__atomic_test_and_set(__VA_ARGS__)
#define __atomic_clear(...) __csc_builtin__atomic_clear(__VA_ARGS__)
#define __atomic_fetch_add(...) __csc_builtin__atomic_fetch_add(__VA_ARGS__)
#define __atomic_fetch_sub(...) __csc_builtin__atomic_fetch_sub(__VA_ARGS__)
#define __atomic_fetch_and(...) __csc_builtin__atomic_fetch_and(__VA_ARGS__)
#define __atomic_fetch_or(...) __csc_builtin__atomic_fetch_or(__VA_ARGS__)
#define __atomic_fetch_xor(...) __csc_builtin__atomic_fetch_xor(__VA_ARGS__)
#define __atomic_fetch_nand(...) __csc_builtin__atomic_fetch_nand(__VA_ARGS__)
#define __atomic_add_fetch(...) __csc_builtin__atomic_add_fetch(__VA_ARGS__)
#define __atomic_sub_fetch(...) __csc_builtin__atomic_sub_fetch(__VA_ARGS__)
#define __atomic_and_fetch(...) __csc_builtin__atomic_and_fetch(__VA_ARGS__)
#define __atomic_or_fetch(...) __csc_builtin__atomic_or_fetch(__VA_ARGS__)
#define __atomic_xor_fetch(...) __csc_builtin__atomic_xor_fetch(__VA_ARGS__)
#define __atomic_nand_fetch(...) __csc_builtin__atomic_nand_fetch(__VA_ARGS__)
#define __sync_fetch_and_add(...) __csc_builtin__sync_fetch_and_add(__VA_ARGS__)
#define __sync_fetch_and_sub(...) __csc_builtin__sync_fetch_and_sub(__VA_ARGS__)
#define __sync_fetch_and_and(...) __csc_builtin__sync_fetch_and_and(__VA_ARGS__)
#define __sync_fetch_and_or(...) __csc_builtin__sync_fetch_and_or(__VA_ARGS__)
#define __sync_fetch_and_xor(...) __csc_builtin__sync_fetch_and_xor(__VA_ARGS__)
#define __sync_fetch_and_nand(...) __csc_builtin__sync_fetch_and_nand(__VA_ARGS__)
#define __sync_add_and_fetch(...) __csc_builtin__sync_add_and_fetch(__VA_ARGS__)
#define __sync_sub_and_fetch(...) __csc_builtin__sync_sub_and_fetch(__VA_ARGS__)
#define __sync_and_and_fetch(...) __csc_builtin__sync_and_and_fetch(__VA_ARGS__)
#define __sync_or_and_fetch(...) __csc_builtin__sync_or_and_fetch(__VA_ARGS__)
#define __sync_xor_and_fetch(...) __csc_builtin__sync_xor_and_fetch(__VA_ARGS__)
#define __sync_nand_and_fetch(...) __csc_builtin__sync_nand_and_fetch(__VA_ARGS__)
#define __sync_val_compare_and_swap(...) __csc_builtin__sync_val_compare_and_swap(__VA_ARGS__)
#define __sync_bool_compare_and_swap(...) __csc_builtin__sync_bool_compare_and_swap(__VA_ARGS__)
#define __sync_lock_test_and_set(...) __csc_builtin__sync_lock_test_and_set(__VA_ARGS__)
#define __sync_lock_release(...) __csc_builtin__sync_lock_release(__VA_ARGS__)
#define __sync_synchronize(...) __csc_builtin__sync_synchronize(__VA_ARGS__)
