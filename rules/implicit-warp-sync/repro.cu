// One warp adds up 32 ones in shared memory. With nothing between the steps, the compiler may reorder them.
#include "../repro.cuh"

namespace buggy {

__global__ void warp_sum(int *total) {
    __shared__ int sums[64];
    int lane = threadIdx.x;
    sums[lane] = 1;
    sums[lane + 32] = 0;
    __syncwarp();
    for (int distance = 16; distance > 0; distance /= 2)
        sums[lane] += sums[lane + distance]; // expect: implicit-warp-sync
    if (lane == 0)
        *total = sums[0];
}

Seen run() {
    DeviceWords total;
    warp_sum<<<1, 32>>>(total.words);
    return total.result();
}

} // namespace buggy

namespace fixed {

__global__ void warp_sum(int *total) {
    __shared__ int sums[64];
    int lane = threadIdx.x;
    sums[lane] = 1;
    sums[lane + 32] = 0;
    __syncwarp();
    for (int distance = 16; distance > 0; distance /= 2) {
        int sum = sums[lane] + sums[lane + distance];
        __syncwarp();
        sums[lane] = sum;
        __syncwarp();
    }
    if (lane == 0)
        *total = sums[0];
}

Seen run() {
    DeviceWords total;
    warp_sum<<<1, 32>>>(total.words);
    return total.result();
}

} // namespace fixed

int main() { return demonstrate({{"sum of 32 ones", 32, buggy::run, fixed::run}}); }
