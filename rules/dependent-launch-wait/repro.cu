// The first kernel lets the second start, works for a while, and only then writes what the second reads.
#include "../repro.cuh"

constexpr int threads = 256;

namespace buggy {

__global__ void produce(int *values) {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    work_for_a_while();
    values[threadIdx.x] = 1;
}

__global__ void consume(const volatile int *values, int *stale) {
#if __CUDA_ARCH__ >= 900
    int value = values[threadIdx.x]; // expect: dependent-launch-wait
    cudaGridDependencySynchronize();
    if (value == 0)
        atomicAdd(stale, 1);
#endif
}

Seen run() {
    DeviceWords values(threads), stale;
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {};
    launch.gridDim = 1;
    launch.blockDim = threads;
    launch.attrs = &early;
    launch.numAttrs = 1;
    produce<<<1, threads>>>(values.words);
    CHECK(cudaLaunchKernelEx(&launch, consume, values.words, stale.words));
    return stale.result();
}

} // namespace buggy

namespace fixed {

__global__ void produce(int *values) {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    work_for_a_while();
    values[threadIdx.x] = 1;
}

__global__ void consume(const volatile int *values, int *stale) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    int value = values[threadIdx.x];
    if (value == 0)
        atomicAdd(stale, 1);
#endif
}

Seen run() {
    DeviceWords values(threads), stale;
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {};
    launch.gridDim = 1;
    launch.blockDim = threads;
    launch.attrs = &early;
    launch.numAttrs = 1;
    produce<<<1, threads>>>(values.words);
    CHECK(cudaLaunchKernelEx(&launch, consume, values.words, stale.words));
    return stale.result();
}

} // namespace fixed

int main() { return demonstrate({{"stale values that were read", 0, buggy::run, fixed::run}}, 90); }
