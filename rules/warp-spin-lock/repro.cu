// Both deadlocks of a lock that the lanes of one warp spin on. Lanes that would wait for ever give up instead.
#include "../lockstep.cuh"

namespace buggy {

// The winner waits at the barrier for lanes that wait for the winner.
__global__ void barrier_while_holding(int *lock, int *total) {
    Deadline deadline;
    while (atomicCAS(lock, 0, 1) != 0) // expect: warp-spin-lock
        if (deadline.passed())
            return;
    __threadfence();
    *total += 1;
    __syncthreads();
    __threadfence();
    atomicExch(lock, 0);
}

// In lockstep, the winner cannot leave the loop before the other lanes do.
__global__ void every_lane_spins(int *lock, int *total) {
    Deadline deadline;
    while (atomicCAS(lock, 0, 1) != 0) // expect: warp-spin-lock
        if (deadline.passed())
            return;
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

Seen run_with_barrier() {
    DeviceWords lock, total;
    barrier_while_holding<<<1, 32>>>(lock.words, total.words);
    return total.result();
}

Seen run_in_lockstep() {
    DeviceWords lock, total;
    void *arguments[] = {&lock.words, &total.words};
    if (gpu_runs_in_lockstep())
        every_lane_spins<<<1, 32>>>(lock.words, total.words);
    else
        launch_in_lockstep((const void *)every_lane_spins, 32, arguments);
    return total.result();
}

} // namespace buggy

namespace fixed {

// One lane takes the lock for its warp, and the barrier is outside the lock.
__global__ void one_lane_spins(int *lock, int *total) {
    int lanes = __syncthreads_count(true);
    if (threadIdx.x != 0)
        return;
    Deadline deadline;
    while (atomicCAS(lock, 0, 1) != 0)
        if (deadline.passed())
            return;
    __threadfence();
    *total += lanes;
    __threadfence();
    atomicExch(lock, 0);
}

Seen run_with_barrier() {
    DeviceWords lock, total;
    one_lane_spins<<<1, 32>>>(lock.words, total.words);
    return total.result();
}

Seen run_in_lockstep() {
    DeviceWords lock, total;
    void *arguments[] = {&lock.words, &total.words};
    if (gpu_runs_in_lockstep())
        one_lane_spins<<<1, 32>>>(lock.words, total.words);
    else
        launch_in_lockstep((const void *)one_lane_spins, 32, arguments);
    return total.result();
}

} // namespace fixed

int main() {
    return demonstrate({{"lanes served, with a barrier", 32, buggy::run_with_barrier, fixed::run_with_barrier},
                        {"lanes served, in lockstep", 32, buggy::run_in_lockstep, fixed::run_in_lockstep}});
}
