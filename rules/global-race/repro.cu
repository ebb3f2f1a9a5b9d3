// Every thread fills a cell and reads the mirrored one. __syncthreads does not wait for the block that fills it.
#include "../repro.cuh"

constexpr int blocks = 4096, threads = 256, cells = blocks * threads;

namespace buggy {

__global__ void fill_and_read(int *values, int *unfilled) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = 1;
    __syncthreads();
    if (values[cells - 1 - i] == 0) // expect: global-race
        atomicAdd(unfilled, 1);
}

Seen run() {
    DeviceWords values(cells), unfilled;
    fill_and_read<<<blocks, threads>>>(values.words, unfilled.words);
    return unfilled.result();
}

} // namespace buggy

namespace fixed {

__global__ void fill(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void read_mirrored(const int *values, int *unfilled) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (values[cells - 1 - i] == 0)
        atomicAdd(unfilled, 1);
}

Seen run() {
    DeviceWords values(cells), unfilled;
    fill<<<blocks, threads>>>(values.words);
    read_mirrored<<<blocks, threads>>>(values.words, unfilled.words);
    return unfilled.result();
}

} // namespace fixed

int main() { return demonstrate({{"cells read before their write", 0, buggy::run, fixed::run}}); }
