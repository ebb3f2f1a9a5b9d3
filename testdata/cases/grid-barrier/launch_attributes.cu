// A launch is cooperative only if one of its attributes says so.
#include <cooperative_groups.h>
#include <cuda.h>

__device__ void fill(int *data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void with_priority(int *data) {
    fill(data);
    cooperative_groups::this_grid().sync(); // expect: grid-barrier
}

__global__ void switched_off(int *data) {
    fill(data);
    cooperative_groups::this_grid().sync(); // expect: grid-barrier
}

__global__ void through_driver(int *data) {
    fill(data);
    cooperative_groups::this_grid().sync(); // expect: grid-barrier
}

__global__ void appended(int *data) {
    fill(data);
    cooperative_groups::this_grid().sync();
}

__global__ void appended_in_vain(int *data) {
    fill(data);
    cooperative_groups::this_grid().sync(); // expect: grid-barrier
}

__global__ void attributes_out_of_sight(int *data) {
    fill(data);
    cooperative_groups::this_grid().sync();
}

void run(int *data, int blocks, bool is_urgent, cudaLaunchAttribute *given, CUmodule module) {
    cudaLaunchAttribute attributes[3];
    cudaLaunchConfig_t configuration = {dim3(blocks), dim3(128), 0, nullptr, attributes, 1};
    void *arguments[] = {&data};
    attributes[0].id = cudaLaunchAttributePriority;
    attributes[0].val.priority = 1;
    cudaLaunchKernelEx(&configuration, with_priority, data);

    attributes[0].id = cudaLaunchAttributeCooperative;
    attributes[0].val.cooperative = 0;
    cudaLaunchKernelExC(&configuration, (const void *)switched_off, arguments);

    configuration.numAttrs = 0;
    if (is_urgent)
        attributes[configuration.numAttrs++].id = cudaLaunchAttributePriority;
    attributes[configuration.numAttrs++].id = cudaLaunchAttributeIgnore;
    cudaLaunchKernelEx(&configuration, appended_in_vain, data);
    attributes[configuration.numAttrs].id = cudaLaunchAttributeCooperative;
    attributes[configuration.numAttrs++].val.cooperative = 1;
    cudaLaunchKernelEx(&configuration, appended, data);

    configuration.attrs = given;
    cudaLaunchKernelEx(&configuration, attributes_out_of_sight, data);

    CUfunction function;
    cuModuleGetFunction(&function, module, "through_driver");
    CUlaunchConfig driver_configuration = {(unsigned)blocks, 1, 1, 128, 1, 1};
    cuLaunchKernelEx(&driver_configuration, function, arguments, nullptr);
}
