// Every block waits until all have arrived. Blocks that do not fit on the GPU cannot start while the rest wait.
#include "../repro.cuh"

constexpr int threads = 256;

// Once one block has given up the others follow, so that a run takes one deadline however small the GPU is.
__device__ bool give_up(const Deadline &deadline, int *gave_up) {
    if (!deadline.passed() && atomicAdd(gave_up, 0) == 0)
        return false;
    atomicAdd(gave_up, 1);
    return true;
}

namespace buggy {

__global__ void meet(int *arrived, int *gave_up) {
    if (threadIdx.x == 0) {
        Deadline deadline;
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) // expect: grid-barrier
            if (give_up(deadline, gave_up))
                break;
    }
    __syncthreads();
}

Seen run() {
    DeviceWords arrived, gave_up;
    meet<<<16384, threads>>>(arrived.words, gave_up.words);
    return gave_up.result();
}

} // namespace buggy

namespace fixed {

__global__ void meet(int *arrived, int *gave_up) {
    if (threadIdx.x == 0) {
        Deadline deadline;
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x)
            if (give_up(deadline, gave_up))
                break;
    }
    __syncthreads();
}

Seen run() {
    DeviceWords arrived, gave_up;
    int processors = 0, per_processor = 0;
    CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, meet, threads, 0));
    void *arguments[] = {&arrived.words, &gave_up.words};
    CHECK(cudaLaunchCooperativeKernel((const void *)meet, processors * per_processor, threads, arguments));
    return gave_up.result();
}

} // namespace fixed

int main() { return demonstrate({{"blocks that gave up waiting", 0, buggy::run, fixed::run}}); }
