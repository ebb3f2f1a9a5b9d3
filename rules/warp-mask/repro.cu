// Twenty lanes look for their smallest value, and some take one from a lane outside the mask.
// This cannot hang: the mask names exactly the lanes that call.
#include "../repro.cuh"

constexpr int lanes = 20, lowest = 100;
constexpr unsigned mask = (1u << lanes) - 1;

namespace buggy {

__global__ void warp_minimum(int *minimum) {
    if (threadIdx.x < lanes) {
        int value = lowest + threadIdx.x;
        for (int distance = 16; distance > 0; distance /= 2)
            value = min(value, __shfl_down_sync(mask, value, distance)); // expect: warp-mask
        if (threadIdx.x == 0)
            *minimum = value;
    }
}

Seen run() {
    DeviceWords minimum;
    warp_minimum<<<1, 32>>>(minimum.words);
    return minimum.result();
}

} // namespace buggy

namespace fixed {

__global__ void warp_minimum(int *minimum) {
    int value = threadIdx.x < lanes ? lowest + threadIdx.x : 0x7fffffff;
    for (int distance = 16; distance > 0; distance /= 2)
        value = min(value, __shfl_down_sync(0xffffffffu, value, distance));
    if (threadIdx.x == 0)
        *minimum = value;
}

Seen run() {
    DeviceWords minimum;
    warp_minimum<<<1, 32>>>(minimum.words);
    return minimum.result();
}

} // namespace fixed

int main() { return demonstrate({{"minimum of 100 to 119", lowest, buggy::run, fixed::run}}); }
