// Every block adds 1 to a total. The exchange is atomic, but the read before it is a separate step.
#include "../repro.cuh"

constexpr int blocks = 1024;

namespace buggy {

__global__ void count_blocks(int *total) {
    atomicExch(total, *total + 1); // expect: non-atomic-update
}

Seen run() {
    DeviceWords total;
    count_blocks<<<blocks, 1>>>(total.words);
    return total.result();
}

} // namespace buggy

namespace fixed {

__global__ void count_blocks(int *total) { atomicAdd(total, 1); }

Seen run() {
    DeviceWords total;
    count_blocks<<<blocks, 1>>>(total.words);
    return total.result();
}

} // namespace fixed

int main() { return demonstrate({{"increments that survived", blocks, buggy::run, fixed::run}}); }
