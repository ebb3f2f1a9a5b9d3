// Every block adds 1 to a total under a lock. With no fences, the next holder works on an old total.
#include "../repro.cuh"

constexpr int blocks = 1024;

namespace buggy {

__global__ void count_blocks(int *lock, int *total) {
    Deadline deadline;
    while (atomicCAS(lock, 0, 1) != 0)
        if (deadline.passed())
            return;
    *total += 1;
    atomicExch(lock, 0); // expect: missing-release-fence
}

Seen run() {
    DeviceWords lock, total;
    count_blocks<<<blocks, 1>>>(lock.words, total.words);
    return total.result();
}

} // namespace buggy

namespace fixed {

__global__ void count_blocks(int *lock, int *total) {
    Deadline deadline;
    while (atomicCAS(lock, 0, 1) != 0)
        if (deadline.passed())
            return;
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

Seen run() {
    DeviceWords lock, total;
    count_blocks<<<blocks, 1>>>(lock.words, total.words);
    return total.result();
}

} // namespace fixed

int main() { return demonstrate({{"increments that survived", blocks, buggy::run, fixed::run}}); }
