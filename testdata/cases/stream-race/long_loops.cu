// Rings that come round late, and loops with more rounds than are run.
#include <cstring>

template <bool WAITS> void upload_through_ring(const char *source, int chunks) {
    constexpr int slots = 4, size = 1024;
    char *staging[slots], *device[slots];
    cudaStream_t streams[slots];
    for (int slot = 0; slot < slots; slot++) {
        cudaMallocHost(&staging[slot], size);
        cudaMalloc(&device[slot], size);
        cudaStreamCreate(&streams[slot]);
    }
    for (int chunk = 0; chunk < chunks; chunk++) {
        int slot = chunk % slots;
        if constexpr (WAITS) {
            cudaStreamSynchronize(streams[slot]);
            memcpy(staging[slot], source + chunk * size, size);
        } else {
            memcpy(staging[slot], source + chunk * size, size); // expect: stream-race
        }
        cudaMemcpyAsync(device[slot], staging[slot], size, cudaMemcpyHostToDevice, streams[slot]);
    }
}

void upload_with_waits(const char *source, int chunks) { upload_through_ring<true>(source, chunks); }
void upload_without_waits(const char *source, int chunks) { upload_through_ring<false>(source, chunks); }

int last_copy_is_not_awaited(const int *device, cudaStream_t stream) {
    int *result;
    cudaMallocHost(&result, sizeof(int));
    for (int step = 0; step < 1000; step++) {
        cudaStreamSynchronize(stream);
        cudaMemcpyAsync(result, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
    }
    return *result; // expect: stream-race
}

int only_the_last_round_waits(const int *device, cudaStream_t stream) {
    int *result;
    cudaMallocHost(&result, sizeof(int));
    for (int step = 0; step < 1000; step++) {
        cudaMemcpyAsync(result, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
        if (step == 999)
            cudaStreamSynchronize(stream);
    }
    return *result;
}

int the_last_round_starts_no_copy(const int *device, cudaStream_t stream) {
    int *result;
    cudaMallocHost(&result, sizeof(int));
    for (int step = 0; step < 1000; step++) {
        cudaStreamSynchronize(stream);
        if (step + 1 < 1000)
            cudaMemcpyAsync(result, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
    }
    return *result;
}
