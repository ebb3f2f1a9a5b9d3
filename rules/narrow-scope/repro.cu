// Block 0 publishes message[1] to other blocks. A block-scope fence leaves the old line in a reader's cache.
#include "../repro.cuh"

constexpr int readers = 15;

__device__ void publish(int *message, int *ready) {
    work_for_a_while();
    message[1] = 42;
    __threadfence();
    atomicExch(ready, 1);
}

namespace buggy {

__global__ void receive(int *message, int *ready, int *received) {
    if (blockIdx.x == 0)
        return publish(message, ready);
    int last_version = message[0];
    Deadline deadline;
    while (*(volatile int *)ready == last_version)
        if (deadline.passed())
            return;
    __threadfence_block(); // expect: narrow-scope
    if (message[1] == 42)
        atomicAdd(received, 1);
}

Seen run() {
    DeviceWords message(2), ready, received;
    receive<<<1 + readers, 1>>>(message.words, ready.words, received.words);
    return received.result();
}

} // namespace buggy

namespace fixed {

__global__ void receive(int *message, int *ready, int *received) {
    if (blockIdx.x == 0)
        return publish(message, ready);
    int last_version = message[0];
    Deadline deadline;
    while (*(volatile int *)ready == last_version)
        if (deadline.passed())
            return;
    __threadfence();
    if (message[1] == 42)
        atomicAdd(received, 1);
}

Seen run() {
    DeviceWords message(2), ready, received;
    receive<<<1 + readers, 1>>>(message.words, ready.words, received.words);
    return received.result();
}

} // namespace fixed

int main() { return demonstrate({{"readers that got the message", readers, buggy::run, fixed::run}}); }
