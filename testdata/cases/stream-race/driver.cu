// The driver's calls and the runtime's extended launch go to streams like the others.
#include <cuda.h>
#include <cuda_runtime.h>

constexpr int count = 256;
constexpr size_t bytes = count * sizeof(int);

extern "C" __global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }

struct Session {
    CUstream computing, copying;
    CUdeviceptr device;
    int *host;

    Session() {
        cuStreamCreate(&computing, CU_STREAM_NON_BLOCKING);
        cuStreamCreate(&copying, CU_STREAM_NON_BLOCKING);
        cuMemAlloc(&device, bytes);
        cuMemAllocHost((void **)&host, bytes);
    }

    void compute(CUmodule module) {
        CUfunction function;
        cuModuleGetFunction(&function, module, "fill");
        void *arguments[] = {&device};
        cuLaunchKernel(function, 1, 1, 1, count, 1, 1, 0, computing, arguments, nullptr);
    }
};

void copy_overtakes_the_kernel(CUmodule module) {
    Session session;
    session.compute(module);
    cuMemcpyDtoHAsync(session.host, session.device, bytes, session.copying); // expect: stream-race
}

int host_overtakes_the_copy() {
    Session session;
    cuMemcpyDtoHAsync(session.host, session.device, bytes, session.copying);
    cuStreamSynchronize(session.computing);
    return session.host[0]; // expect: stream-race
}

int all_in_order(CUmodule module) {
    Session session;
    CUevent computed;
    cuEventCreate(&computed, CU_EVENT_DISABLE_TIMING);
    session.compute(module);
    cuEventRecord(computed, session.computing);
    cuStreamWaitEvent(session.copying, computed, 0);
    cuMemcpyDtoHAsync(session.host, session.device, bytes, session.copying);
    while (cuStreamQuery(session.copying) == CUDA_ERROR_NOT_READY) {}
    return session.host[0];
}

int extended_launch(cudaStream_t stream) {
    int *values;
    cudaMallocManaged(&values, bytes);
    cudaLaunchConfig_t configuration = {dim3(1), dim3(count), 0, stream};
    void *arguments[] = {&values};
    cudaLaunchKernelExC(&configuration, (const void *)fill, arguments);
    cudaStreamSynchronize(stream);
    int first = values[0];
    cudaLaunchKernelExC(&configuration, (const void *)fill, arguments);
    return first + values[1]; // expect: stream-race
}
