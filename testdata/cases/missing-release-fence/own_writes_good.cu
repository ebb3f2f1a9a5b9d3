// A waiter's own write to the word that it polled ends nobody's wait for the same thing.
__global__ void posts_when_empty(volatile int *slot, const int *counts, int *totals, int *out) {
    if (blockIdx.x || threadIdx.x)
        return;
    int count = counts[1];
    totals[0] = counts[0];
    while (*slot != -1) {
    }
    *slot = count;
    out[0] = totals[counts[2]];
}

template <int Blocks> __global__ void clears_a_full_count(volatile int *count, int *sums, int *out) {
    if (blockIdx.x || threadIdx.x)
        return;
    while (true) {
        int seen = *count;
        if (seen >> 16 == Blocks) {
            sums[0] = seen & 0xffff;
            *count = 0;
            break;
        }
    }
    out[0] = sums[out[1]];
}

// One class describes two workspaces, of which only the device's is polled.
struct Workspace {
    int *words;
};

__global__ void reports_to_host(int *on_device, int *on_host, int *statistics) {
    Workspace host{on_host};
    atomicAdd(statistics, 1);
    *(volatile int *)host.words = 1;
}

__global__ void awaits_on_device(int *on_device, const int *statistics, int *out) {
    Workspace device{on_device};
    while (!*(volatile int *)device.words) {
    }
    __threadfence();
    out[0] = statistics[0];
}
