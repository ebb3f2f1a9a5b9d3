// The thin wrappers round PTX that kernels for sm_90 and later are written with.
#pragma once

#include <stdint.h>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

__device__ inline uint32_t shared(const void *pointer) { return __cvta_generic_to_shared(pointer); }

__device__ inline void set_up(uint64_t *barrier, int count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" : : "r"(shared(barrier)), "r"(count));
}

__device__ inline void arrive(uint64_t *barrier) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(shared(barrier)));
}

__device__ inline void arrive_in_block(uint64_t *barrier, int rank) {
    asm volatile("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [far]; }"
                 : : "r"(shared(barrier)), "r"(rank));
}

__device__ inline void arrive_expecting(uint64_t *barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" : : "r"(shared(barrier)), "r"(bytes));
}

__device__ inline void await(uint64_t *barrier, int parity) {
    asm volatile("{ .reg .pred over; AGAIN: mbarrier.try_wait.parity.shared.b64 over, [%0], %1; @!over bra AGAIN; }"
                 : : "r"(shared(barrier)), "r"(parity));
}

__device__ inline void fetch(void *to, const void *from, int bytes, uint64_t *barrier) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 : : "r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(barrier)));
}

__device__ inline void send(void *to, const void *from, int bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;"
                 : : "l"(to), "r"(shared(from)), "r"(bytes));
}

__device__ inline void await_sends() { asm volatile("cp.async.bulk.wait_group.read 0;"); }
__device__ inline void fence_proxy() { asm volatile("fence.proxy.async.shared::cta;"); }

// A tile with no swizzle, whose rows of 32 bytes follow each other.
__device__ inline uint64_t describe(const void *tile) { return (shared(tile) & 0x3ffff) / 16 | 8 << 16 | 16ull << 32; }

// `a` has 512 words and `b` has 64.
__device__ inline void multiply(float (&sums)[4], const int *a, const int *b) {
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0, %1, %2, %3}, %4, %5, 1, 1, 1;"
                 "wgmma.commit_group.sync.aligned;"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : "l"(describe(a)), "l"(describe(b)));
}

template <int Pending> __device__ void await_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(Pending));
}

// The same into tensor memory.
__device__ inline void multiply(uint32_t sums, const int *a, const int *b, uint64_t *done) {
    const uint32_t m64n8 = 4 << 24 | 1 << 17;
    asm volatile("tcgen05.mma.cta_group::1.kind::tf32 [%0], %1, %2, %3, 0;"
                 "tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%4];"
                 : : "r"(sums), "l"(describe(a)), "l"(describe(b)), "r"(m64n8), "l"(done));
}
