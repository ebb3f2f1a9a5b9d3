// Streams, events and buffers that one function creates and others use, with no caller in sight.
#include <cuda_runtime.h>
#include <memory>
#include <string.h>
#include <vector>

constexpr int count = 256;
constexpr size_t bytes = count * sizeof(int);

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void negate(int *values) { values[threadIdx.x] = -values[threadIdx.x]; }

class Pipeline {
public:
    Pipeline() {
        cudaStreamCreateWithFlags(&computing_, cudaStreamNonBlocking);
        cudaStreamCreate(&copying_);
        cudaEventCreate(&computed_);
        cudaEventCreate(&copied_);
        cudaMalloc(&device_, bytes);
        cudaMallocHost(&host_, bytes);
    }

    int reads_at_once() {
        cudaMemcpyAsync(host_, device_, bytes, cudaMemcpyDeviceToHost, copying_);
        return host_[0]; // expect: stream-race
    }

    void clears_in_the_default_stream() {
        cudaMemset(device_, 0, bytes);
        negate<<<1, count, 0, computing_>>>(device_); // expect: stream-race
    }

    void waits_for_the_wrong_event() {
        fill<<<1, count, 0, computing_>>>(device_);
        cudaEventRecord(computed_, computing_);
        cudaStreamWaitEvent(copying_, copied_);
        cudaMemcpyAsync(host_, device_, bytes, cudaMemcpyDeviceToHost, copying_); // expect: stream-race
    }

    int in_order() {
        fill<<<1, count, 0, computing_>>>(device_);
        cudaEventRecord(computed_, computing_);
        cudaStreamWaitEvent(copying_, computed_);
        cudaMemcpyAsync(host_, device_, bytes, cudaMemcpyDeviceToHost, copying_);
        cudaStreamSynchronize(0);
        return host_[0];
    }

    void finish() { cudaDeviceSynchronize(); }

private:
    cudaStream_t computing_, copying_;
    cudaEvent_t computed_, copied_;
    int *device_, *host_;
};

// Nothing in this class waits, so a second call overwrites what the first may still be sending.
struct Uploader {
    Uploader() {
        cudaStreamCreate(&stream);
        cudaMallocHost(&staging, bytes);
    }

    void upload(int *device, const int *values, size_t size) {
        memcpy(staging, values, size); // expect-note: stream-race
        cudaMemcpyAsync(device, staging, size, cudaMemcpyHostToDevice, stream);
    }

    cudaStream_t stream;
    int *staging;
};

struct CarefulUploader {
    CarefulUploader() {
        cudaStreamCreate(&stream);
        cudaEventCreate(&sent);
        cudaMallocHost(&staging, bytes);
    }

    void upload(int *device, const int *values, size_t size) {
        cudaEventSynchronize(sent);
        memcpy(staging, values, size);
        cudaMemcpyAsync(device, staging, size, cudaMemcpyHostToDevice, stream);
        cudaEventRecord(sent, stream);
    }

    cudaStream_t stream;
    cudaEvent_t sent;
    int *staging;
};

struct Reader {
    Reader() {
        cudaStreamCreate(&stream);
        cudaMallocHost(&host, bytes);
    }

    void request(const int *device) { cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream); }
    void wait() { cudaStreamSynchronize(stream); }

    cudaStream_t stream;
    int *host;
};

int owned_through_a_smart_pointer(const int *device) {
    auto reader = std::make_unique<Reader>();
    reader->request(device);
    reader->wait();
    int first = reader->host[0];
    reader->request(device);
    return first + reader->host[1]; // expect: stream-race
}

struct Lanes {
    Lanes() : streams(2) {
        for (int i = 0; i < 2; i++)
            cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    }

    void run(int *values) const {
        fill<<<1, count, 0, streams[0]>>>(values);
        negate<<<1, count, 0, streams[0]>>>(values);
        negate<<<1, count, 0, streams[1]>>>(values); // expect: stream-race
    }

    std::vector<cudaStream_t> streams;
};

static cudaStream_t global_stream;
static int *global_results;

void set_up() {
    cudaStreamCreateWithFlags(&global_stream, cudaStreamNonBlocking);
    cudaMallocHost(&global_results, bytes);
}

int waits_for_the_default_stream() {
    fill<<<1, count, 0, global_stream>>>(global_results);
    cudaStreamSynchronize(0);
    return global_results[0]; // expect: stream-race
}
