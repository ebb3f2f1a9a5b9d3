// A pipeline that counts its tiles down in an inner loop, and stops copying for its last rounds.
#include <cuda_pipeline.h>

constexpr int stages = 3, threads = 64;

__global__ void stops_in_time(const int *in, int *out, int tiles) {
    __shared__ int ring[stages][threads];
    int sum = 0, slot = 0;
    bool copies = true;
    while (tiles > 1 - stages) {
        for (int step = 0; step < 2; step++) {
            sum += step;
            if (step == 0)
                continue;
            if (copies)
                __pipeline_memcpy_async(&ring[slot][threadIdx.x], in + tiles * threads + threadIdx.x, 4);
            __pipeline_commit();
            __pipeline_wait_prior(stages - 1);
            slot = (slot + 1) % stages;
            copies = --tiles > 0;
        }
    }
    out[threadIdx.x] = sum + ring[0][threadIdx.x] + ring[1][threadIdx.x];
}

__global__ void stops_too_late(const int *in, int *out, int tiles) {
    __shared__ int ring[stages][threads];
    int sum = 0, slot = 0;
    bool copies = true;
    while (tiles > 1 - stages) {
        for (int step = 0; step < 2; step++) {
            sum += step;
            if (step == 0)
                continue;
            if (copies)
                __pipeline_memcpy_async(&ring[slot][threadIdx.x], in + tiles * threads + threadIdx.x, 4);
            __pipeline_commit();
            __pipeline_wait_prior(stages - 1);
            slot = (slot + 1) % stages;
            copies = --tiles > -1;
        }
    }
    out[threadIdx.x] = sum + ring[0][threadIdx.x] + ring[1][threadIdx.x]; // expect-warning: async-copy-wait
}

void run(const int *in, int *out, int count) {
    stops_in_time<<<1, threads>>>(in, out, count / threads);
    stops_too_late<<<1, threads>>>(in, out, count / threads);
}
