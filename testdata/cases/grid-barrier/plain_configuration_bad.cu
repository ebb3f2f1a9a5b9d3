// A configuration with no attributes makes an ordinary launch.
#include <cooperative_groups.h>

__global__ void two_phases(int *data) {
    data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    cooperative_groups::this_grid().sync(); // expect: grid-barrier
}

void run(int *data, int blocks) {
    cudaLaunchConfig_t configuration = {};
    configuration.gridDim = blocks;
    configuration.blockDim = 128;
    cudaLaunchKernelEx(&configuration, two_phases, data);
}
