// A write to one member of a record does not end a wait on an array beside it.
struct Queue {
    unsigned char *end;
    volatile int filled[4];
};

__global__ void other_member_is_no_signal(unsigned char *out, int batches) {
    __shared__ Queue queue;
    if (threadIdx.x < 4)
        queue.filled[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int batch = 0; batch < batches; batch++) {
            while (queue.filled[batch % 4]) {
            }
            queue.filled[batch % 4] = 1;
        }
    } else if (threadIdx.x == 32) {
        for (int batch = 0; batch < batches; batch++) {
            while (!queue.filled[batch % 4]) {
            }
            queue.filled[batch % 4] = 0;
        }
        out[batches] = 1;
        queue.end = out + batches;
    }
    __syncthreads();
    out[batches + 1 + threadIdx.x] = *queue.end;
}
