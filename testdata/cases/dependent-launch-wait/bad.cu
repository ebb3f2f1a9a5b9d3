// A kernel that may start early touches what the kernel before it uses, and has not waited for that kernel.
#include <cuda.h>
#include <cuda_runtime.h>

constexpr int count = 256;

__global__ void produce(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x] + 1; }

template <class... Parameters, class... Arguments>
void launch_early(bool is_allowed, cudaStream_t stream, void (*kernel)(Parameters...), Arguments... arguments) {
    cudaLaunchAttribute attribute;
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = is_allowed;
    cudaLaunchConfig_t configuration = {dim3(1), dim3(count), 0, stream, &attribute, 1};
    cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

__global__ void reads_first(const int *data, int *out) {
    int value = data[threadIdx.x]; // expect: dependent-launch-wait
    cudaGridDependencySynchronize();
    out[threadIdx.x] = value;
}

__global__ void never_waits(const int *data, int *out) {
    out[threadIdx.x] = data[threadIdx.x]; // expect: dependent-launch-wait
}

__global__ void clears_the_input(int *in, const int *data, int *out) {
    in[threadIdx.x] = 0; // expect: dependent-launch-wait
    asm volatile("griddepcontrol.wait;" ::: "memory");
    out[threadIdx.x] = data[threadIdx.x];
}

__global__ void only_one_thread_waits(const int *data, int *out) {
    if (threadIdx.x == 0)
        cudaGridDependencySynchronize();
    out[threadIdx.x] = data[threadIdx.x]; // expect: dependent-launch-wait
}

struct Arguments {
    const int *data;
    int *out;
    __device__ int first() const { return data[0]; } // expect: dependent-launch-wait
};

__global__ void reads_in_a_method(Arguments arguments) {
    int first = arguments.first();
    cudaGridDependencySynchronize();
    arguments.out[threadIdx.x] = first;
}

__global__ void follows_itself(int *data) {
    int value = data[threadIdx.x]; // expect: dependent-launch-wait
    cudaGridDependencySynchronize();
    data[threadIdx.x] = value + 1;
}

__global__ void through_the_driver(const int *data, int *out) {
    out[threadIdx.x] = data[threadIdx.x]; // expect: dependent-launch-wait
}

__global__ void load_may_be_moved(const int *__restrict__ data, int *__restrict__ out) {
    cudaGridDependencySynchronize();
    out[threadIdx.x] = data[threadIdx.x]; // expect-note: dependent-launch-wait
}

__global__ void predecessor_out_of_sight(const int *data, int *out) {
    int value = data[threadIdx.x]; // expect-note: dependent-launch-wait
    cudaGridDependencySynchronize();
    out[threadIdx.x] = value;
}

__global__ void launch_out_of_sight(const int *data, int *out) {
    int value = data[threadIdx.x]; // expect-note: dependent-launch-wait
    cudaGridDependencySynchronize();
    out[threadIdx.x] = value;
}

void run(int *in, int *data, int *out, bool overlaps, int rounds, cudaStream_t stream) {
    launch_early(true, stream, predecessor_out_of_sight, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, reads_first, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(overlaps, stream, never_waits, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, clears_the_input, in, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, only_one_thread_waits, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, reads_in_a_method, Arguments{data, out});
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, load_may_be_moved, data, out);
    for (int round = 0; round < rounds; round++)
        launch_early(true, stream, follows_itself, data);

    produce<<<1, count, 0, stream>>>(in, data);
    CUfunction function;
    cudaGetFuncBySymbol(&function, (const void *)through_the_driver);
    CUlaunchAttribute attribute = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
    attribute.value.programmaticStreamSerializationAllowed = 1;
    CUlaunchConfig configuration = {1, 1, 1, count, 1, 1, 0, stream, &attribute, 1};
    void *arguments[] = {&data, &out};
    cuLaunchKernelEx(&configuration, function, arguments, nullptr);
}
