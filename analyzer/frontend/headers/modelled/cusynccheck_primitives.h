// The primitives in which the modelled libraries are written, beside CUDA's own intrinsics. None has a body: each is
// a row in the model's table (analyzer/model/knowledge/intrinsics.c).
#pragma once

// Orders have the values of __ATOMIC_RELAXED and its relatives. A group size of 0 stands for the whole block.
enum __csc_scope { __csc_scope_system, __csc_scope_device, __csc_scope_block, __csc_scope_thread, __csc_scope_cluster };

#define __CSC_ANY __attribute__((host)) __attribute__((device))

// The operand converts to the type of the word.
template <class T> __CSC_ANY T __csc_atomic_load(const volatile T *word, int order, int scope);
template <class T, class Arg> __CSC_ANY void __csc_atomic_store(volatile T *word, Arg value, int order, int scope);
template <class T, class Arg> __CSC_ANY T __csc_atomic_exchange(volatile T *word, Arg value, int order, int scope);
template <class T, class Arg> __CSC_ANY T __csc_atomic_add(volatile T *word, Arg value, int order, int scope);
template <class T, class Arg> __CSC_ANY T __csc_atomic_sub(volatile T *word, Arg value, int order, int scope);
template <class T, class Arg> __CSC_ANY T __csc_atomic_and(volatile T *word, Arg value, int order, int scope);
template <class T, class Arg> __CSC_ANY T __csc_atomic_or(volatile T *word, Arg value, int order, int scope);
template <class T, class Arg> __CSC_ANY T __csc_atomic_update(volatile T *word, Arg value, int order, int scope);
// Returns the old value, as atomicCAS does.
template <class T, class Arg>
__CSC_ANY T __csc_atomic_cas(volatile T *word, Arg expected, Arg desired, int order, int scope);
__CSC_ANY void __csc_fence(int order, int scope);

// The thread's number in its block, and the block's in the grid. Unlike a sum over the axes, they do not suggest that a
// launch which is not in view has more than one.
__CSC_ANY unsigned __csc_thread_rank();
__CSC_ANY unsigned __csc_block_rank();

// Barriers. A tile is `size` neighbouring threads; one of at most 32 is a __syncwarp of its lanes.
__CSC_ANY void __csc_tile_sync(int size);
__CSC_ANY void __csc_grid_sync();
// Does something that is not modelled, and orders nothing. It makes the kernel partial.
__CSC_ANY void __csc_unmodelled();

// An mbarrier, or any 8 bytes that work like one. An arrival returns a token for the phase that it was in.
__CSC_ANY void __csc_mbarrier_init(void *object, unsigned count);
__CSC_ANY void __csc_mbarrier_invalidate(void *object);
__CSC_ANY unsigned long __csc_mbarrier_arrive(void *object, unsigned count, int order, int scope);
__CSC_ANY unsigned long __csc_mbarrier_drop(void *object, unsigned count, int order, int scope);
__CSC_ANY void __csc_mbarrier_wait(const void *object, unsigned long token, int order, int scope);
__CSC_ANY bool __csc_mbarrier_test(const void *object, unsigned long token, int order, int scope);
__CSC_ANY void __csc_mbarrier_wait_parity(const void *object, unsigned parity, int order, int scope);
__CSC_ANY bool __csc_mbarrier_test_parity(const void *object, unsigned parity, int order, int scope);
// Holds the phase open until the thread's asynchronous copies so far are done, and then arrives `count` times.
__CSC_ANY void __csc_mbarrier_arrive_after_copies(void *object, unsigned count);

// A value that depends on the arguments and is the same in each group of `size` neighbouring threads.
template <class T> __CSC_ANY T __csc_uniform(T value, int size);
// A value that depends on the argument and differs from thread to thread.
template <class T> __CSC_ANY T __csc_varying(T value);
// A value about which nothing is known; whatever rests on it is at most a note.
template <class T> __CSC_ANY T __csc_unknown();

// Accesses by the calling thread to `size` bytes.
__CSC_ANY void __csc_read(const volatile void *address, unsigned long size);
__CSC_ANY void __csc_write(volatile void *address, unsigned long size);
// This lane's share of what its warp writes in one instruction. Reading another lane's at once is wrong only formally.
__CSC_ANY void __csc_write_as_warp(volatile void *address, unsigned long size);

// Asynchronous copies by the calling thread, in commit groups. The wait leaves the newest `pending` groups unfinished.
__CSC_ANY void __csc_async_copy(void *destination, const void *source, unsigned long size);
__CSC_ANY void __csc_async_commit();
__CSC_ANY void __csc_async_wait(int pending);
// Waits for the oldest group that was not yet waited for.
__CSC_ANY void __csc_async_wait_oldest();

// Put in where code does arithmetic on a pointer to void.
struct __csc_in_bytes {};
__host__ __device__ inline char *operator+(const volatile void *pointer, __csc_in_bytes) { return (char *)pointer; }
