// Blocks wait for all the others, under launches that do not promise that all are resident.
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

struct GridBarrier {
    cuda::atomic<unsigned, cuda::thread_scope_device> arrived;
    __device__ void wait() {
        __syncthreads();
        if (threadIdx.x == 0) {
            arrived.fetch_add(1);
            while (arrived.load() < gridDim.x) {} // expect: grid-barrier
        }
        __syncthreads();
    }
};

__global__ void counter_in_a_class(GridBarrier *barrier) { barrier->wait(); }

__global__ void wait_by_goto(unsigned *arrived) {
    atomicInc(arrived, 0xffffffffu);
again:
    if (atomicAdd(arrived, 0u) != gridDim.x * gridDim.y) // expect: grid-barrier
        goto again;
}

__global__ void last_block_releases_the_rest(unsigned *arrived, volatile int *open) {
    if (atomicAdd(arrived, 1u) == gridDim.x - 1)
        *open = 1;
    else
        while (*open == 0) {} // expect: grid-barrier
}

__global__ void flag_for_each_block(volatile int *arrived) {
    arrived[blockIdx.x] = 1;
    for (int other = 0; other < gridDim.x; other++)
        while (arrived[other] == 0) {} // expect: grid-barrier
}

__global__ void count_passed_by_the_host(unsigned *arrived, unsigned blocks) {
    auto seen = [=] {
        unsigned count;
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(count) : "l"(arrived) : "memory");
        return count;
    };
    atomicAdd(arrived, 1u);
    while (seen() < blocks) {} // expect: grid-barrier
}

#define GRID_SYNC(counter, round) atomicAdd(counter, 1u); while (atomicOr(counter, 0u) < (round) * gridDim.x) {}

template <int Rounds> __global__ void once_in_each_round(unsigned *arrived) {
    for (int round = 1; round <= Rounds; round++) {
        GRID_SYNC(arrived, round) // expect: grid-barrier
    }
}

__global__ void grid_group_without_cooperative_launch() {
    cg::this_grid().sync(); // expect: grid-barrier
}

__global__ void small_constant_grid(unsigned *arrived) {
    atomicAdd(arrived, 1u);
    while (atomicAdd(arrived, 0u) < gridDim.x) {} // expect-note: grid-barrier
}

__global__ void no_visible_launch(unsigned *arrived) {
    atomicAdd(arrived, 1u);
    while (atomicAdd(arrived, 0u) < gridDim.x) {} // expect-note: grid-barrier
}

void launch(GridBarrier *barrier, unsigned *arrived, int *flags, unsigned n) {
    counter_in_a_class<<<(n + 255) / 256, 256>>>(barrier);
    wait_by_goto<<<dim3(128, 128), 1>>>(arrived);
    last_block_releases_the_rest<<<n, 1>>>(arrived, flags);
    flag_for_each_block<<<n, 1>>>(flags);
    count_passed_by_the_host<<<n, 1>>>(arrived, n);
    once_in_each_round<3><<<8192, 1>>>(arrived);
    grid_group_without_cooperative_launch<<<n, 128>>>();
    small_constant_grid<<<16, 1>>>(arrived);
}
