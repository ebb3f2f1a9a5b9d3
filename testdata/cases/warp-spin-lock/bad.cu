// Blocking acquire loops that two lanes of one warp can be in together. Every lock here is fenced.
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

__global__ void retry_by_goto(int *lock, int *total) {
again:
    if (atomicCAS(lock, 0, 1) != 0) // expect-warning: warp-spin-lock
        goto again;
    __threadfence();
    *total += threadIdx.x;
    __threadfence();
    atomicExch(lock, 0);
}

struct Mutex {
    cuda::atomic<int, cuda::thread_scope_device> held;
    __device__ void lock() {
        while (held.exchange(1, cuda::memory_order_acquire) == 1) // expect-warning: warp-spin-lock
            __nanosleep(32);
    }
    __device__ void unlock() { held.store(0, cuda::memory_order_release); }
};

__global__ void atomic_member(Mutex *mutex, int *total) {
    mutex->lock();
    *total += 1;
    mutex->unlock();
}

__global__ void cas_in_assembly(int *lock, int *total) {
    for (;;) {
        int old;
        asm volatile("atom.cas.b32 %0, [%1], 0, 1;" : "=r"(old) : "l"(lock) : "memory");
        if (old == 0) // expect-warning: warp-spin-lock
            break;
    }
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void ticket_lock(unsigned *next, volatile unsigned *serving, int *total) {
    unsigned mine = atomicAdd(next, 1u);
    while (*serving != mine) {} // expect-warning: warp-spin-lock
    __threadfence();
    *total += 1;
    __threadfence();
    *serving = mine + 1;
}

__global__ void bit_lock_per_half_warp(unsigned *bits, int *total) {
    auto take = [&] {
        while (atomicOr(bits, 1u) & 1u) {} // expect-warning: warp-spin-lock
        __threadfence();
    };
    if (threadIdx.x % 16 == 0) {
        take();
        *total += 1;
        __threadfence();
        atomicAnd(bits, ~1u);
    }
}

template <typename Value> __global__ void never_instantiated(int *lock, Value *total, const Value *values) {
    Value mine = values[blockIdx.x * blockDim.x + threadIdx.x];
    bool taken = false;
    while (!taken)
        taken = atomicCAS(lock, 0, 1) == 0; // expect-warning: warp-spin-lock
    __threadfence();
    *total = *total + mine;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void leader_of_a_small_tile(int *word, int *total) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (tile.thread_rank() != 0)
        return;
    cuda::atomic_ref<int, cuda::thread_scope_device> lock(*word);
    int expected = 0;
    while (!lock.compare_exchange_weak(expected, 1, cuda::memory_order_acquire)) // expect-warning: warp-spin-lock
        expected = 0;
    *total += 1;
    lock.store(0, cuda::memory_order_release);
}

__global__ void holder_waits_at_barrier(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {} // expect-error: warp-spin-lock
    __threadfence();
    *total += 1;
    __syncthreads();
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void holder_waits_at_shuffle(int *lock, int *total) {
    while (atomicExch(lock, 1) != 0) {} // expect-error: warp-spin-lock
    __threadfence();
    *total += __shfl_sync(0xffffffffu, (int)threadIdx.x, 0);
    __threadfence();
    atomicExch(lock, 0);
}

void launch(int *lock, unsigned *next, unsigned *serving, Mutex *mutex, int *total) {
    retry_by_goto<<<8, 64>>>(lock, total);
    atomic_member<<<8, 64>>>(mutex, total);
    cas_in_assembly<<<1, 2>>>(lock, total);
    ticket_lock<<<8, 64>>>(next, serving, total);
    bit_lock_per_half_warp<<<8, 64>>>(next, total);
    leader_of_a_small_tile<<<8, 64>>>(lock, total);
    holder_waits_at_barrier<<<1, 32>>>(lock, total);
    holder_waits_at_shuffle<<<1, 32>>>(lock, total);
}
