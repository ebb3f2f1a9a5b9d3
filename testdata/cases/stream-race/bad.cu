// The host or another stream uses a buffer that asynchronous work is still using.
#include <cuda_runtime.h>

constexpr int count = 256;
constexpr size_t bytes = count * sizeof(int);

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }

static int *pinned_buffer() {
    int *buffer;
    cudaMallocHost(&buffer, bytes);
    return buffer;
}

static cudaStream_t independent_stream() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

int download_read_at_once(const int *device) {
    int *host = pinned_buffer();
    cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost);
    return host[0]; // expect: stream-race
}

void source_refilled_in_the_next_round(int *device, int batches) {
    int *host = pinned_buffer();
    cudaStream_t stream = independent_stream();
    for (int batch = 0; batch < batches; batch++) {
        host[0] = batch; // expect: stream-race
        cudaMemcpyAsync(device + batch * count, host, bytes, cudaMemcpyHostToDevice, stream);
    }
    cudaStreamSynchronize(stream);
}

void source_freed_during_its_upload(int *device) {
    int *host = pinned_buffer();
    cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, independent_stream());
    cudaFreeHost(host); // expect-note: stream-race
}

int waits_for_the_wrong_stream(const int *device) {
    int *host = pinned_buffer();
    cudaStream_t streams[2] = {independent_stream(), independent_stream()};
    cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, streams[0]);
    cudaStreamSynchronize(streams[1]);
    return host[0]; // expect: stream-race
}

void event_recorded_too_early(int *values, int *out) {
    cudaStream_t producer = independent_stream(), consumer = independent_stream();
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    cudaEventRecord(filled, producer);
    fill<<<1, count, 0, producer>>>(values);
    cudaStreamWaitEvent(consumer, filled);
    copy<<<1, count, 0, consumer>>>(values, out); // expect: stream-race
}

void default_stream_ignores_non_blocking(int *values, int *host) {
    fill<<<1, count, 0, independent_stream()>>>(values);
    cudaMemcpy(host, values, bytes, cudaMemcpyDeviceToHost); // expect: stream-race
}

void per_thread_stream_orders_nothing(int *values, int *out) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(values, 0, bytes, stream);
    copy<<<1, count, 0, cudaStreamPerThread>>>(values, out); // expect: stream-race
}

struct Download {
    int *host = pinned_buffer();
    cudaStream_t stream = independent_stream();
    explicit Download(const int *device) { cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream); }
    int first() const { return host[0]; } // expect: stream-race
};

int query_result_ignored(const int *device) {
    Download download(device);
    cudaStreamQuery(download.stream);
    return download.first();
}

void freed_in_another_stream() {
    cudaStream_t worker = independent_stream(), other = independent_stream();
    int *values;
    cudaMallocAsync(&values, bytes, worker);
    fill<<<1, count, 0, worker>>>(values);
    cudaFreeAsync(values, other); // expect: stream-race
}

void managed_input_changed_under_the_kernel(int *out) {
    int *values;
    cudaMallocManaged(&values, bytes);
    auto set = [&](int value) { values[0] = value; }; // expect: stream-race
    copy<<<1, count>>>(values, out);
    set(1);
}

void device_side_of_a_pageable_download(int *values) {
    static int pageable[count];
    fill<<<1, count, 0, independent_stream()>>>(values);
    cudaMemcpyAsync(pageable, values, bytes, cudaMemcpyDeviceToHost, independent_stream()); // expect: stream-race
}
