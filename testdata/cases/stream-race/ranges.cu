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

void only_remembered(const float *device, int count, cudaStream_t stream, std::vector<std::pair<float *, float *>> &all) {
    float *pinned = start_download(device, count, stream);
    all.emplace_back(pinned, pinned + count);
}

float awaited_in_a_callback(const float *device, int count, std::vector<cudaStream_t> &streams) {
    float *pinned = start_download(device, count, streams[0]);
    std::for_each(streams.begin(), streams.end(), [](cudaStream_t stream) { cudaStreamSynchronize(stream); });
    return *pinned; // allow-note: stream-race
}
