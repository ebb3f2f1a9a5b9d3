// Grid barriers under launches that keep every block resident, and waits that need no such promise.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ void wait_for_all_blocks(unsigned *arrived) {
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1u);
        while (atomicAdd(arrived, 0u) < gridDim.x) {}
    }
    __syncthreads();
}

__global__ void launched_cooperatively(unsigned *arrived) { wait_for_all_blocks(arrived); }

__global__ void grid_group() { cg::this_grid().sync(); }

__global__ void sized_by_occupancy(unsigned *arrived) { wait_for_all_blocks(arrived); }

__global__ void sized_in_a_helper(unsigned *arrived) { wait_for_all_blocks(arrived); }

__global__ void cooperative_by_attribute(unsigned *arrived) { wait_for_all_blocks(arrived); }

__global__ void waits_for_earlier_tickets(unsigned *tickets, unsigned *finished) {
    unsigned mine = atomicAdd(tickets, 1u);
    while (atomicAdd(finished, 0u) < mine) {}
    atomicAdd(finished, 1u);
}

__global__ void last_block_never_waits(unsigned *arrived, int *out) {
    if (atomicAdd(arrived, 1u) == gridDim.x - 1)
        *out = 1;
}

__global__ void waits_for_its_own_warps(unsigned *arrived) {
    if (threadIdx.x % 32 == 0)
        atomicAdd(&arrived[blockIdx.x], 1u);
    if (threadIdx.x == 0)
        while (atomicAdd(&arrived[blockIdx.x], 0u) < blockDim.x / 32) {}
}

template <typename Kernel> int resident_blocks(Kernel kernel, int threads) {
    int per_processor = 0, processors = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, kernel, threads, 0);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    return per_processor * processors;
}

void launch(unsigned *arrived, unsigned *finished, int *out, unsigned n) {
    void *arguments[] = {&arrived};
    cudaLaunchCooperativeKernel((void *)launched_cooperatively, n, 128, arguments);
    cudaLaunchCooperativeKernel((void *)grid_group, n, 128, nullptr);

    int blocks = 0, threads = 0;
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, sized_by_occupancy);
    sized_by_occupancy<<<blocks, threads>>>(arrived);
    sized_in_a_helper<<<resident_blocks(sized_in_a_helper, 128), 128>>>(arrived);

    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
    cudaLaunchConfig_t configuration = {};
    configuration.gridDim = n;
    configuration.blockDim = 128;
    configuration.attrs = &attribute;
    configuration.numAttrs = 1;
    cudaLaunchKernelEx(&configuration, cooperative_by_attribute, arrived);

    waits_for_earlier_tickets<<<n, 1>>>(arrived, finished);
    last_block_never_waits<<<n, 1>>>(arrived, out);
    waits_for_its_own_warps<<<n, 128>>>(arrived);
}
