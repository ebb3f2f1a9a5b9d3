// Waits that depend on the path taken, on memory that the device writes, or on code that is out of sight.
#include <cuda_runtime.h>
#include <string.h>

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void relax(int *values, bool *changed) { *changed = values[0]-- > 0; }
__global__ void count_keys(const int *keys, int *counts) { atomicAdd(&counts[keys[threadIdx.x]], 1); }

__managed__ int total;
__global__ void add_one() { atomicAdd(&total, 1); }

__constant__ int weight;
__global__ void weigh(int *values) { values[threadIdx.x] *= weight; }

struct Table {
    int *rows[2];
};
__global__ void fill_second_row(const Table *table) { table->rows[1][threadIdx.x] = 1; }

static int *managed() {
    int *values;
    cudaMallocManaged(&values, 1024);
    return values;
}

static cudaStream_t independent_stream() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

int launch_and_wait_under_one_condition(int rounds) {
    int *values = managed();
    for (int i = 0; i < rounds; i++)
        fill<<<1, 256>>>(values);
    if (rounds != 0)
        cudaDeviceSynchronize();
    return values[0];
}

int wait_in_the_last_round(int rounds) {
    int *values = managed();
    for (int i = 0; i < rounds; i++) {
        fill<<<1, 256>>>(values);
        if (i == rounds - 1)
            cudaDeviceSynchronize();
    }
    return values[0];
}

int wait_only_when_timing(bool is_timed) {
    int *values = managed();
    fill<<<1, 256>>>(values);
    if (is_timed)
        cudaDeviceSynchronize();
    return values[0]; // expect: stream-race
}

int read_only_if_ready() {
    int *values = managed();
    fill<<<1, 256>>>(values);
    return cudaStreamQuery(0) == cudaSuccess ? values[0] : -1;
}

int flag_tested_without_a_wait() {
    int *values = managed();
    bool *changed = (bool *)managed();
    do {
        *changed = false;
        relax<<<1, 1>>>(values, changed);
    } while (*changed); // expect: stream-race
    return 0;
}

int race_after_the_device_raised_a_flag() {
    int *values = managed();
    bool *changed = (bool *)managed();
    *changed = false;
    relax<<<1, 1>>>(values, changed);
    cudaDeviceSynchronize();
    if (!*changed)
        return 0;
    fill<<<1, 256>>>(values);
    return values[255]; // expect: stream-race
}

int managed_variable() {
    add_one<<<1, 32>>>();
    return total; // expect: stream-race
}

void atomics_in_two_streams() {
    add_one<<<1, 32, 0, independent_stream()>>>();
    add_one<<<1, 32, 0, independent_stream()>>>();
}

void constant_changed_under_a_kernel(int *values, int next) {
    weigh<<<1, 256, 0, independent_stream()>>>(values);
    cudaMemcpyToSymbol(weight, &next, sizeof next); // expect: stream-race
}

int histogram_read_early(const int *keys) {
    int *counts = managed();
    count_keys<<<1, 256>>>(keys, counts);
    return counts[7]; // expect: stream-race
}

int pointer_in_a_table() {
    Table *table = (Table *)managed();
    int *first = table->rows[0] = managed(), *second = table->rows[1] = managed();
    fill_second_row<<<1, 256>>>(table);
    int untouched = first[0];
    return untouched + second[0]; // expect: stream-race
}

void library_call_refills_the_source(int *device, const int *next, size_t bytes, cudaStream_t stream) {
    int *staging;
    cudaHostAlloc(&staging, bytes, cudaHostAllocDefault);
    cudaMemcpyAsync(device, staging, bytes, cudaMemcpyHostToDevice, stream);
    memcpy(staging, next, bytes); // expect: stream-race
}

int registered_memory_is_pinned(const int *device, int *host) {
    cudaHostRegister(host, 1024, cudaHostRegisterDefault);
    cudaMemcpyAsync(host, device, 1024, cudaMemcpyDeviceToHost);
    return host[0]; // expect: stream-race
}

int destination_of_unknown_kind(const int *device, int *host) {
    cudaMemcpyAsync(host, device, 1024, cudaMemcpyDeviceToHost);
    return host[0]; // expect-note: stream-race
}

void finish_everything();

int wait_may_be_elsewhere() {
    int *values = managed();
    fill<<<1, 256>>>(values);
    finish_everything();
    return values[0]; // expect-note: stream-race
}

cudaStream_t current_stream();

void streams_from_elsewhere_may_be_one(int *values) {
    cudaStream_t first = current_stream(), second = current_stream();
    fill<<<1, 256, 0, first>>>(values);
    fill<<<1, 256, 0, second>>>(values);
}

void two_stream_parameters(int *values, cudaStream_t first, cudaStream_t second) {
    fill<<<1, 256, 0, first>>>(values);
    weigh<<<1, 256, 0, second>>>(values); // expect: stream-race
}

int captured_work_does_not_run() {
    int *values = managed();
    cudaStream_t stream = independent_stream();
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    fill<<<1, 256, 0, stream>>>(values);
    cudaStreamEndCapture(stream, &graph);
    return values[0];
}

void fill_of_device_memory_does_not_block() {
    int *values;
    cudaMalloc(&values, 1024);
    cudaMemset(values, 0, 1024);
    weigh<<<1, 256, 0, independent_stream()>>>(values); // expect: stream-race
}

void fill_of_managed_memory_blocks() {
    int *values = managed();
    cudaMemset(values, 0, 1024);
    values[0] = 1;
}

__global__ void publish(int *data, volatile int *ready) {
    *data = 1;
    __threadfence_system();
    *ready = 1;
}

int data_read_after_a_polled_flag() {
    int *data = managed(), *ready = managed();
    *ready = 0;
    publish<<<1, 1>>>(data, ready);
    while (!*(volatile int *)ready) {}
    return *data;
}

void only_an_allocation_in_between(int *values) {
    fill<<<1, 256, 0, independent_stream()>>>(values);
    managed();
    weigh<<<1, 256, 0, independent_stream()>>>(values); // expect-note: stream-race
}

int one_condition_spelled_in_two_ways(const int *device, int count, int done, cudaStream_t stream) {
    int *result, rest = count - done;
    cudaMallocHost(&result, count * sizeof(int));
    if (rest > 0)
        cudaMemcpyAsync(result, device, rest * sizeof(int), cudaMemcpyDeviceToHost, stream);
    if (done < count)
        cudaStreamSynchronize(stream);
    return *result;
}
