// The standard library reads a range that it is given as two pointers.
#include <algorithm>
#include <vector>

static float *start_download(const float *device, int count, cudaStream_t stream) {
    float *pinned;
    cudaMallocHost(&pinned, count * sizeof(float));
    cudaMemcpyAsync(pinned, device, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
    return pinned;
}

std::vector<float> copied_too_soon(const float *device, int count, cudaStream_t stream) {
    float *pinned = start_download(device, count, stream);
    return std::vector<float>(pinned, pinned + count); // expect: stream-race
}

std::vector<float> copied_after_the_wait(const float *device, int count, cudaStream_t stream) {
    float *pinned = start_download(device, count, stream);
    cudaStreamSynchronize(stream);
    return std::vector<float>(pinned, pinned + count);
}

long zeros_counted_too_soon(const float *device, int count, cudaStream_t stream) {
    float *pinned = start_download(device, count, stream);
    return std::count(pinned, pinned + count, 0.0f); // expect: stream-race
}
