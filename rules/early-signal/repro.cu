// Block 0 fills a row and its first thread says so. Its other warps are slower, and block 1 reads the row too soon.
#include "../repro.cuh"

constexpr int threads = 256;

__device__ void consume(const int *row, int *ready, int *received) {
    Deadline deadline;
    while (atomicAdd(ready, 0) == 0)
        if (deadline.passed())
            return;
    __threadfence();
    if (row[threadIdx.x] == 42)
        atomicAdd(received, 1);
}

namespace buggy {

__global__ void hand_over(int *row, int *ready, int *received) {
    if (blockIdx.x == 1)
        return consume(row, ready, received);
    if (threadIdx.x >= 32)
        work_for_a_while();
    row[threadIdx.x] = 42;
    __threadfence();
    if (threadIdx.x == 0)
        atomicExch(ready, 1); // expect: early-signal
}

Seen run() {
    DeviceWords row(threads), ready, received;
    hand_over<<<2, threads>>>(row.words, ready.words, received.words);
    return received.result();
}

} // namespace buggy

namespace fixed {

__global__ void hand_over(int *row, int *ready, int *received) {
    if (blockIdx.x == 1)
        return consume(row, ready, received);
    if (threadIdx.x >= 32)
        work_for_a_while();
    row[threadIdx.x] = 42;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        atomicExch(ready, 1);
}

Seen run() {
    DeviceWords row(threads), ready, received;
    hand_over<<<2, threads>>>(row.words, ready.words, received.words);
    return received.result();
}

} // namespace fixed

int main() { return demonstrate({{"values that were received", threads, buggy::run, fixed::run}}); }
