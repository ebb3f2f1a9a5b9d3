// Threads count themselves in a struct. Passed by value, it is a private copy, on which an atomic is not allowed.
#include "../repro.cuh"

constexpr int threads = 256;

struct Counter {
    int count;
};

namespace buggy {

__global__ void count_threads(Counter counter, int *total) {
    atomicAdd(&counter.count, 1); // expect: atomic-on-local
    __syncthreads();
    if (threadIdx.x == 0)
        *total = counter.count;
}

Seen run() {
    // Never destroyed after a fault, when every CUDA call fails.
    DeviceWords *total = new DeviceWords;
    count_threads<<<1, threads>>>(Counter{0}, total->words);
    CHECK(cudaGetLastError());
    cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess)
        return Seen(0, status);
    int counted = total->result();
    delete total;
    return counted;
}

} // namespace buggy

namespace fixed {

__global__ void count_threads(Counter *counter, int *total) {
    atomicAdd(&counter->count, 1);
    __syncthreads();
    if (threadIdx.x == 0)
        *total = counter->count;
}

Seen run() {
    DeviceWords counter, total;
    count_threads<<<1, threads>>>(reinterpret_cast<Counter *>(counter.words), total.words);
    return total.result();
}

} // namespace fixed

int main() { return demonstrate({{"threads counted", threads, buggy::run, fixed::run}}); }
