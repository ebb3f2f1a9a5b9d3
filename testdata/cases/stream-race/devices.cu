// Each device has its own default stream, and cudaDeviceSynchronize waits for the current device only.
#include <cuda_runtime.h>

constexpr int count = 256, most_devices = 8;
constexpr size_t bytes = count * sizeof(int);

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void negate(int *values) { values[threadIdx.x] = -values[threadIdx.x]; }

static int *pinned_buffer() {
    int *buffer;
    cudaMallocHost(&buffer, most_devices * bytes);
    return buffer;
}

static void fill_on_each(int *results, int devices) {
    for (int device = 0; device < devices; device++) {
        cudaSetDevice(device);
        fill<<<1, count>>>(results + device * count);
    }
}

int waits_for_the_last_device_only(int devices) {
    int *results = pinned_buffer();
    fill_on_each(results, devices);
    cudaDeviceSynchronize();
    return results[0]; // expect: stream-race
}

int waits_for_each_device(int devices) {
    int *results = pinned_buffer();
    fill_on_each(results, devices);
    for (int device = 0; device < devices; device++) {
        cudaSetDevice(device);
        cudaDeviceSynchronize();
    }
    return results[0];
}

void default_streams_of_two_devices(int *values, int producer, int consumer) {
    cudaSetDevice(producer);
    fill<<<1, count>>>(values);
    cudaSetDevice(consumer);
    negate<<<1, count>>>(values); // expect: stream-race
}

void event_between_two_devices(int *values, int producer, int consumer) {
    cudaEvent_t filled;
    cudaSetDevice(producer);
    cudaEventCreate(&filled);
    fill<<<1, count>>>(values);
    cudaEventRecord(filled);
    cudaSetDevice(consumer);
    cudaStreamWaitEvent(0, filled);
    negate<<<1, count>>>(values);
}

void the_device_is_restored(int *values, int other) {
    int original;
    cudaGetDevice(&original);
    fill<<<1, count>>>(values);
    cudaSetDevice(other);
    cudaSetDevice(original);
    negate<<<1, count>>>(values);
}

void peer_copy_without_a_stream_is_serialized(int *here, int *there) {
    cudaSetDevice(0);
    fill<<<1, count>>>(here);
    cudaSetDevice(1);
    cudaMemcpyPeer(there, 1, here, 0, bytes);
    cudaSetDevice(0);
    negate<<<1, count>>>(here);
}

int peer_copy_does_not_block_the_host(int *here, int *there) {
    int *results = pinned_buffer();
    fill<<<1, count>>>(results);
    cudaMemcpyPeer(there, 1, here, 0, bytes);
    return results[0]; // expect: stream-race
}

struct Ring {
    cudaStream_t streams[most_devices];
    cudaEvent_t sent[most_devices];
    int *outboxes[most_devices], *inboxes[most_devices];

    explicit Ring(int devices) {
        for (int i = 0; i < devices; i++) {
            cudaSetDevice(i);
            cudaStreamCreate(&streams[i]);
            cudaEventCreate(&sent[i]);
            cudaMalloc(&outboxes[i], bytes);
            cudaMalloc(&inboxes[i], bytes);
        }
    }

    void send(int from, int to) {
        cudaMemcpyPeerAsync(inboxes[to], to, outboxes[from], from, bytes, streams[from]);
        cudaEventRecord(sent[from], streams[from]);
    }
};

void ring_waits_for_its_own_copy(int devices) {
    Ring ring(devices);
    for (int i = 0; i < devices; i++)
        ring.send(i, (i + 1) % devices);
    for (int i = 0; i < devices; i++) {
        cudaStreamWaitEvent(ring.streams[i], ring.sent[i]);
        negate<<<1, count, 0, ring.streams[i]>>>(ring.inboxes[i]); // expect: stream-race
    }
}

void ring_waits_for_its_neighbour(int devices) {
    Ring ring(devices);
    for (int i = 0; i < devices; i++)
        ring.send(i, (i + 1) % devices);
    for (int i = 0; i < devices; i++) {
        cudaStreamWaitEvent(ring.streams[i], ring.sent[(i + devices - 1) % devices]);
        negate<<<1, count, 0, ring.streams[i]>>>(ring.inboxes[i]);
    }
}

int only_streams_wait(cudaStream_t *streams, cudaEvent_t event, int devices) {
    int *results = pinned_buffer();
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(results, 0, sizeof(int), stream);
    cudaEventRecord(event, stream);
    for (int device = 0; device < devices; device++)
        cudaStreamWaitEvent(streams[device], event);
    return results[0]; // expect: stream-race
}
