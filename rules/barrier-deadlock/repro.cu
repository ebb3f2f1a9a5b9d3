// An mbarrier expects an arrival from every thread, and only one lane of each warp arrives. The waits give up after a
// while, so the deadlock shows as threads that never got through.
#include "../repro.cuh"

#include <cuda_awbarrier_primitives.h>

constexpr int threads = 256;

namespace buggy {

__global__ void meet(int *gave_up) {
    __shared__ __mbarrier_t ready;
    if (threadIdx.x == 0)
        __mbarrier_init(&ready, threads);
    __syncthreads();
    __mbarrier_token_t token = 0;
    if (threadIdx.x % 32 == 0)
        token = __mbarrier_arrive(&ready);
    token = __shfl_sync(0xffffffff, token, 0);
    Deadline deadline;
    while (!__mbarrier_test_wait(&ready, token)) { // expect: barrier-deadlock
        if (deadline.passed()) {
            atomicAdd(gave_up, 1);
            return;
        }
    }
}

Seen run() {
    DeviceWords gave_up;
    meet<<<1, threads>>>(gave_up.words);
    return gave_up.result();
}

} // namespace buggy

namespace fixed {

__global__ void meet(int *gave_up) {
    __shared__ __mbarrier_t ready;
    if (threadIdx.x == 0)
        __mbarrier_init(&ready, threads / 32);
    __syncthreads();
    __mbarrier_token_t token = 0;
    if (threadIdx.x % 32 == 0)
        token = __mbarrier_arrive(&ready);
    token = __shfl_sync(0xffffffff, token, 0);
    Deadline deadline;
    while (!__mbarrier_test_wait(&ready, token)) {
        if (deadline.passed()) {
            atomicAdd(gave_up, 1);
            return;
        }
    }
}

Seen run() {
    DeviceWords gave_up;
    meet<<<1, threads>>>(gave_up.words);
    return gave_up.result();
}

} // namespace fixed

int main() { return demonstrate({{"threads that gave up", 0, buggy::run, fixed::run}}); }
