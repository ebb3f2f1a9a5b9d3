// Which calls block the host, and which only take their place in the default stream.
#include <cuda_runtime.h>
#include <vector>

constexpr int count = 256;
constexpr size_t bytes = count * sizeof(int);

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void negate(int *values) { values[threadIdx.x] = -values[threadIdx.x]; }

static int *pinned_buffer() {
    int *buffer;
    cudaMallocHost(&buffer, bytes);
    return buffer;
}

static cudaStream_t make_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

void fill_of_a_parameter_does_not_block(int *values) {
    cudaMemset(values, 0, bytes);
    negate<<<1, count, 0, make_stream()>>>(values); // expect: stream-race
}

int fill_of_what_the_host_reads_blocks(int *values) {
    cudaMemset(values, 0, bytes);
    return values[0];
}

void copy_within_the_device_does_not_block(int *values, const int *defaults) {
    cudaMemcpy(values, defaults, bytes, cudaMemcpyDeviceToDevice);
    negate<<<1, count, 0, make_stream()>>>(values); // expect: stream-race
}

void the_same_before_a_blocking_stream(int *values, const int *defaults) {
    cudaMemcpy(values, defaults, bytes, cudaMemcpyDeviceToDevice);
    negate<<<1, count, 0, make_stream(cudaStreamDefault)>>>(values);
}

void the_same_before_the_callers_stream(int *values, cudaStream_t stream) {
    cudaMemset(values, 0, bytes);
    negate<<<1, count, 0, stream>>>(values); // expect-note: stream-race
}

void pageable_upload_is_only_staged(int *values) {
    std::vector<int> zeros(count);
    cudaMemcpy(values, zeros.data(), bytes, cudaMemcpyHostToDevice);
    zeros[0] = 1;
    negate<<<1, count, 0, make_stream()>>>(values); // expect: stream-race
}

int pageable_upload_waits_for_earlier_work(int *values) {
    int *results = pinned_buffer(), zeros[count] = {};
    fill<<<1, count>>>(results);
    cudaMemcpy(values, zeros, bytes, cudaMemcpyHostToDevice);
    return results[0];
}

void pinned_upload_is_complete(int *values) {
    cudaMemcpy(values, pinned_buffer(), bytes, cudaMemcpyHostToDevice);
    negate<<<1, count, 0, make_stream()>>>(values);
}

void upload_from_memory_of_unknown_kind(int *values, const int *host) {
    cudaMemcpy(values, host, bytes, cudaMemcpyHostToDevice);
    negate<<<1, count, 0, make_stream()>>>(values); // expect-note: stream-race
}

int other_asynchronous_calls_wait_for_nothing(cudaArray_t array, const int *device, cudaStream_t stream) {
    int *results = pinned_buffer();
    fill<<<1, count, 0, stream>>>(results);
    cudaMemcpy2DToArrayAsync(array, 0, 0, device, bytes, bytes, 1, cudaMemcpyDeviceToDevice, stream);
    return results[0]; // expect: stream-race
}

int volume_download(int *device, bool waits) {
    int *results = pinned_buffer();
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(device, bytes, count, 1);
    copy.dstPtr = make_cudaPitchedPtr(results, bytes, count, 1);
    copy.extent = make_cudaExtent(bytes, 1, 1);
    copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    int first = results[0];
    cudaMemcpy3DAsync(&copy, make_stream());
    return first + results[1]; // expect: stream-race
}

int freeing_null_waits_for_nothing() {
    int *results = pinned_buffer();
    fill<<<1, count>>>(results);
    cudaFree(0);
    return results[0]; // expect: stream-race
}

void record_in_the_default_stream(int *ordered, int *unordered, cudaEvent_t event) {
    cudaStream_t first = make_stream(cudaStreamDefault), second = make_stream(cudaStreamDefault);
    fill<<<1, count, 0, first>>>(ordered);
    cudaEventRecord(event);
    negate<<<1, count, 0, second>>>(ordered);
    fill<<<1, count, 0, first>>>(unordered);
    cudaEventRecord(event, first);
    negate<<<1, count, 0, second>>>(unordered); // expect: stream-race
}

__global__ void publish(int *data, volatile int *ready) {
    *data = 1;
    __threadfence_system();
    *ready = 1;
}

int builtin_atomic_poll() {
    int *data = pinned_buffer(), *ready = pinned_buffer();
    publish<<<1, 1>>>(data, ready);
    while (!__atomic_load_n(ready, __ATOMIC_ACQUIRE)) {}
    return *data;
}

int builtin_atomic_poll_comes_too_late() {
    int *data = pinned_buffer(), *ready = pinned_buffer();
    publish<<<1, 1>>>(data, ready);
    int value = *data; // expect: stream-race
    while (!__atomic_load_n(ready, __ATOMIC_ACQUIRE)) {}
    return value;
}

void used_after_it_is_freed(cudaStream_t stream) {
    int *scratch;
    cudaMallocAsync(&scratch, bytes, stream);
    fill<<<1, count, 0, stream>>>(scratch);
    cudaFreeAsync(scratch, stream);
    negate<<<1, count, 0, stream>>>(scratch); // expect: stream-race
}

void allocated_anew_in_each_round(cudaStream_t stream, int rounds) {
    int *scratch;
    for (int round = 0; round < rounds; round++) {
        cudaMallocAsync(&scratch, bytes, stream);
        fill<<<1, count, 0, stream>>>(scratch);
        cudaFreeAsync(scratch, stream);
    }
}
