// Asynchronous work that an event, a stream, the device or the runtime's own rules put in order.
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

struct WaitOnExit {
    cudaStream_t stream = independent_stream();
    ~WaitOnExit() { cudaStreamSynchronize(stream); }
};

int wait_in_destructor(const int *device) {
    int *host = pinned_buffer();
    {
        WaitOnExit scope;
        cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, scope.stream);
    }
    return host[0];
}

int query_loop(const int *device) {
    int *host = pinned_buffer();
    cudaStream_t stream = independent_stream();
    cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
    return host[0];
}

void event_before_each_refill(int *device, int batches) {
    int *host = pinned_buffer();
    cudaStream_t stream = independent_stream();
    cudaEvent_t uploaded;
    cudaEventCreate(&uploaded);
    for (int batch = 0; batch < batches; batch++) {
        host[0] = batch;
        cudaMemcpyAsync(device + batch * count, host, bytes, cudaMemcpyHostToDevice, stream);
        cudaEventRecord(uploaded, stream);
        cudaEventSynchronize(uploaded);
    }
}

void default_stream_waits_for_blocking_streams(int *values, int *host) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    fill<<<1, count, 0, stream>>>(values);
    cudaMemcpy(host, values, bytes, cudaMemcpyDeviceToHost);
}

void both_streams_only_read(const int *values, int *first, int *second) {
    copy<<<1, count, 0, independent_stream()>>>(values, first);
    copy<<<1, count, 0, independent_stream()>>>(values, second);
}

void a_chunk_for_each_stream(int *device) {
    cudaStream_t streams[2] = {independent_stream(), independent_stream()};
    for (int chunk = 0; chunk < 2; chunk++) {
        cudaMemsetAsync(device + chunk * count, 0, bytes, streams[chunk]);
        fill<<<1, count, 0, streams[chunk]>>>(device + chunk * count);
    }
    cudaDeviceSynchronize();
}

int free_waits_for_the_device() {
    int *scratch, *result;
    cudaMalloc(&scratch, bytes);
    cudaMallocManaged(&result, bytes);
    copy<<<1, count>>>(scratch, result);
    cudaFree(scratch);
    return result[0];
}

void pageable_source_is_staged(int *device) {
    int pageable[count] = {};
    cudaMemcpyAsync(device, pageable, bytes, cudaMemcpyHostToDevice, independent_stream());
    pageable[0] = 1;
}

int pageable_destination(const int *device) {
    int pageable[count];
    cudaMemcpyAsync(pageable, device, bytes, cudaMemcpyDeviceToHost, independent_stream());
    return pageable[0]; // allow-note: stream-race
}

__global__ void report(volatile int *progress) { *progress = 1; }

void volatile_poll_of_mapped_memory() {
    int *progress;
    cudaHostAlloc(&progress, sizeof(int), cudaHostAllocMapped);
    *progress = 0;
    report<<<1, 1>>>(progress);
    while (*(volatile int *)progress == 0) {}
}
