// One workspace holds a count of rounds, a flag for each of two phases, and a table. Only the flags are polled.
__device__ int *flag_of(int *workspace, int round) { return workspace + 1 + (round & 1); }
__device__ int *table_of(int *workspace) { return workspace + 3; }

__global__ void awaits_its_phase(int *workspace, const int *data, int *out, int round) {
    while (!*(volatile int *)flag_of(workspace, round)) {
    }
    __threadfence();
    out[0] = data[0];
}

__global__ void writes_beside_the_flags(int *workspace, int *data, int slot) {
    data[0] = 1;
    atomicAdd(workspace, 1);
    atomicExch(table_of(workspace) + slot, 1);
}

__global__ void sets_a_flag(int *workspace, int *data, int round) {
    data[0] = 1;
    atomicExch(flag_of(workspace, round), 1); // expect-warning: missing-release-fence
}

struct Layout {
    int *words;
};

__global__ void awaits_through_a_member(Layout layout, const int *results, int *out) {
    while (!*(volatile int *)layout.words) {
    }
    __threadfence();
    out[0] = results[0];
}

__global__ void counts_through_a_member(Layout layout, int *results, int slot) {
    results[0] = 1;
    atomicAdd(layout.words + 1 + slot, 1);
}

__global__ void awaits_its_channel(int *queues, const int *items, int *out, int channel) {
    while (!*(volatile int *)(queues + 1024 + channel)) {
    }
    __threadfence();
    out[0] = items[0];
}

__global__ void counts_in_another_table(int *queues, int *items, int channel) {
    items[0] = 1;
    atomicAdd(queues + 2048 + channel, 1);
}

__global__ void awaits_a_later_warp(int *tails, const int *rows, int *out, int first_warp) {
    while (!*(volatile int *)(tails + 8 + (threadIdx.x / 32 * blockIdx.x - first_warp))) {
    }
    __threadfence();
    out[0] = rows[0];
}

__global__ void counts_before_the_tails(int *tails, int *rows) {
    rows[0] = 1;
    atomicAdd(tails, 1);
}
