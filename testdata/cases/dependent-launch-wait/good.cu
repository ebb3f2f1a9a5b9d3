// Kernels that may start early, and touch before their wait only what the kernel before them leaves alone.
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

__global__ void waits_first(const int *data, int *out) {
    cudaGridDependencySynchronize();
    out[threadIdx.x] = data[threadIdx.x];
}

__global__ void reads_what_both_only_read(const int *__restrict__ in, const int *data, int *out) {
    int value = in[threadIdx.x];
    cudaGridDependencySynchronize();
    out[threadIdx.x] = data[threadIdx.x] + value;
}

__global__ void inherits_the_wait(const int *data, int *out) {
    if (threadIdx.x == 0)
        cudaGridDependencySynchronize();
    __syncthreads();
    out[threadIdx.x] = data[threadIdx.x];
}

__global__ void reads_another_part(const int *data, int *out) {
    int value = data[count + threadIdx.x];
    cudaGridDependencySynchronize();
    out[threadIdx.x] = value;
}

__global__ void is_not_allowed_to_start_early(const int *data, int *out) { out[threadIdx.x] = data[threadIdx.x]; }

__global__ void follows_a_fill(const int *data, int *out) { out[threadIdx.x] = data[threadIdx.x]; }

__global__ void follows_a_wait_on_the_host(const int *data, int *out) { out[threadIdx.x] = data[threadIdx.x]; }

void run(int *in, int *data, int *out, cudaStream_t stream) {
    launch_early(true, stream, waits_first, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, reads_what_both_only_read, in, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, inherits_the_wait, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(true, stream, reads_another_part, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    launch_early(false, stream, is_not_allowed_to_start_early, data, out);
    cudaMemsetAsync(data, 0, count * sizeof(int), stream);
    launch_early(true, stream, follows_a_fill, data, out);
    produce<<<1, count, 0, stream>>>(in, data);
    cudaStreamSynchronize(stream);
    launch_early(true, stream, follows_a_wait_on_the_host, data, out);
}
