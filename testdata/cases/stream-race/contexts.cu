// Streams and events that a list of objects holds, and handles that the code compares.
#include <cuda_runtime.h>

constexpr int count = 256;
constexpr size_t bytes = count * sizeof(int);

__global__ void add(int *sums, const int *values) { sums[threadIdx.x] += values[threadIdx.x]; }
__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }

struct Gpu {
    int device, *sums, *inbox;
    cudaStream_t stream;
    cudaEvent_t sent, added;
};

static void send(Gpu *from, Gpu *to) {
    cudaMemcpyPeerAsync(to->inbox, to->device, from->sums, from->device, bytes, from->stream);
    cudaEventRecord(from->sent, from->stream);
}

static void receive(Gpu *from, Gpu *to) {
    cudaSetDevice(to->device);
    cudaStreamWaitEvent(to->stream, from->sent);
    add<<<1, count, 0, to->stream>>>(to->sums, to->inbox);
    cudaEventRecord(to->added, to->stream);
}

void inbox_is_refilled_too_soon(Gpu **gpus, int gpu_count) {
    for (int i = 1; i < gpu_count; i++) {
        cudaMemcpyPeerAsync(gpus[0]->inbox, 0, gpus[i]->sums, i, bytes, gpus[i]->stream); // expect: stream-race
        cudaEventRecord(gpus[i]->sent, gpus[i]->stream);
        cudaStreamWaitEvent(gpus[0]->stream, gpus[i]->sent);
        add<<<1, count, 0, gpus[0]->stream>>>(gpus[0]->sums, gpus[0]->inbox);
    }
}

void sender_waits_for_the_inbox(Gpu **gpus, int gpu_count) {
    for (int i = 1; i < gpu_count; i++) {
        cudaStreamWaitEvent(gpus[i]->stream, gpus[0]->added);
        send(gpus[i], gpus[0]);
        receive(gpus[i], gpus[0]);
    }
}

void waits_for_the_wrong_event(Gpu *gpu, cudaStream_t *streams) {
    cudaEventRecord(gpu->sent, streams[0]);
    fill<<<1, count, 0, streams[0]>>>(gpu->inbox);
    cudaEventRecord(gpu->added, streams[0]);
    cudaStreamWaitEvent(streams[1], gpu->sent);
    add<<<1, count, 0, streams[1]>>>(gpu->sums, gpu->inbox); // expect: stream-race
}

// Nothing suggests that these streams differ.
void layers_may_share_a_stream(Gpu **layers, int layer_count, cudaEvent_t uploaded) {
    for (int i = 1; i < layer_count; i++) {
        cudaStreamWaitEvent(layers[i]->stream, uploaded);
        add<<<1, count, 0, layers[i]->stream>>>(layers[i]->sums, layers[i - 1]->sums);
    }
}

void waits_only_if_the_streams_differ(Gpu *gpu, cudaStream_t producer, cudaStream_t consumer) {
    fill<<<1, count, 0, producer>>>(gpu->inbox);
    if (producer != consumer) {
        cudaEventRecord(gpu->sent, producer);
        cudaStreamWaitEvent(consumer, gpu->sent);
    }
    add<<<1, count, 0, consumer>>>(gpu->sums, gpu->inbox);
}

void waits_only_if_the_devices_differ(Gpu *gpu, int producer, int consumer) {
    cudaSetDevice(producer);
    fill<<<1, count>>>(gpu->inbox);
    if (producer != consumer)
        cudaDeviceSynchronize();
    cudaSetDevice(consumer);
    add<<<1, count>>>(gpu->sums, gpu->inbox);
}
