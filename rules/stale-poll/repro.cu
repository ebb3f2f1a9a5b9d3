// Block 0 raises a flag after a while. The other blocks poll it, and give up if they never see it.
#include "../repro.cuh"

constexpr int pollers = 15;

namespace buggy {

__global__ void wait_for_flag(int *flag, int *woken) {
    if (blockIdx.x == 0) {
        work_for_a_while();
        atomicExch(flag, 1);
        return;
    }
    Deadline deadline;
    while (*flag == 0) // expect: stale-poll
        if (deadline.passed())
            return;
    atomicAdd(woken, 1);
}

Seen run() {
    DeviceWords flag, woken;
    wait_for_flag<<<1 + pollers, 1>>>(flag.words, woken.words);
    return woken.result();
}

} // namespace buggy

namespace fixed {

__global__ void wait_for_flag(int *flag, int *woken) {
    if (blockIdx.x == 0) {
        work_for_a_while();
        atomicExch(flag, 1);
        return;
    }
    Deadline deadline;
    while (*(volatile int *)flag == 0)
        if (deadline.passed())
            return;
    atomicAdd(woken, 1);
}

Seen run() {
    DeviceWords flag, woken;
    wait_for_flag<<<1 + pollers, 1>>>(flag.words, woken.words);
    return woken.result();
}

} // namespace fixed

int main() { return demonstrate({{"blocks that saw the flag", pollers, buggy::run, fixed::run}}); }
