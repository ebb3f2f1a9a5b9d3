// Memory that the first call prepares in its own stream, and that later calls use in theirs.
#include <cuda_runtime.h>

__global__ void fill(int *table) { table[threadIdx.x] = threadIdx.x; }
__global__ void look_up(const int *table, int *out) { out[threadIdx.x] = table[255 - threadIdx.x]; }

struct Table {
    void with_no_event(int *out, cudaStream_t stream) {
        if (!is_filled) {
            fill<<<1, 256, 0, stream>>>(values); // expect-note: stream-race
            is_filled = true;
        }
        look_up<<<1, 256, 0, stream>>>(values, out);
    }

    void with_an_event(int *out, cudaStream_t stream) {
        if (!is_filled) {
            fill<<<1, 256, 0, stream>>>(values);
            cudaEventRecord(filled, stream);
            is_filled = true;
        }
        cudaStreamWaitEvent(stream, filled);
        look_up<<<1, 256, 0, stream>>>(values, out);
    }

    void in_every_call(int *out, cudaStream_t stream) {
        if (is_stale)
            fill<<<1, 256, 0, stream>>>(values);
        look_up<<<1, 256, 0, stream>>>(values, out);
    }

    void in_every_tenth_call(int *out, cudaStream_t stream) {
        if (calls == 10) {
            fill<<<1, 256, 0, stream>>>(values);
            calls = 0;
        }
        calls++;
        look_up<<<1, 256, 0, stream>>>(values, out);
    }

    void in_the_first_few_calls(int *out, cudaStream_t stream) {
        if (calls < 10) {
            fill<<<1, 256, 0, stream>>>(values);
            calls++;
        }
        look_up<<<1, 256, 0, stream>>>(values, out);
    }

    void with_no_work_after_it(cudaStream_t stream) {
        if (is_stale) {
            fill<<<1, 256, 0, stream>>>(values);
            is_stale = false;
        }
        calls++;
    }

    void finish() { cudaDeviceSynchronize(); }

    int *values, calls;
    cudaEvent_t filled;
    bool is_filled, is_stale;
};
