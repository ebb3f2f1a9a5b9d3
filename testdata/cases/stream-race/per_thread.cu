// flags: -DCUDA_API_PER_THREAD_DEFAULT_STREAM
// With per-thread default streams, stream 0 no longer waits for the others.
#include <cuda_runtime.h>

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }

void default_stream_does_not_wait(int *values, int *host) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    fill<<<1, 256, 0, stream>>>(values);
    cudaMemcpy(host, values, 1024, cudaMemcpyDeviceToHost); // expect: stream-race
}

void legacy_stream_still_does(int *values, int *host) {
    fill<<<1, 256>>>(values);
    cudaMemcpyAsync(host, values, 1024, cudaMemcpyDeviceToHost, cudaStreamLegacy);
}
