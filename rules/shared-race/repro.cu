// A tile is refilled in each round. With one barrier a round, fast warps refill it while slow ones still read it.
#include "../repro.cuh"

constexpr int threads = 1024, rounds = 256, reads = 8;
constexpr int right_sum = reads * rounds * (rounds - 1) / 2;

namespace buggy {

__global__ void sum_tiles(int *right) {
    __shared__ int tile[threads];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        tile[threadIdx.x] = round; // expect: shared-race
        __syncthreads();
        for (int k = 0; k < reads; k++)
            sum += tile[(threadIdx.x + k * 128) % threads];
    }
    if (sum == right_sum)
        atomicAdd(right, 1);
}

Seen run() {
    DeviceWords right;
    sum_tiles<<<1, threads>>>(right.words);
    return right.result();
}

} // namespace buggy

namespace fixed {

__global__ void sum_tiles(int *right) {
    __shared__ int tile[threads];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        tile[threadIdx.x] = round;
        __syncthreads();
        for (int k = 0; k < reads; k++)
            sum += tile[(threadIdx.x + k * 128) % threads];
        __syncthreads();
    }
    if (sum == right_sum)
        atomicAdd(right, 1);
}

Seen run() {
    DeviceWords right;
    sum_tiles<<<1, threads>>>(right.words);
    return right.result();
}

} // namespace fixed

int main() { return demonstrate({{"threads with the right sum", threads, buggy::run, fixed::run}}); }
