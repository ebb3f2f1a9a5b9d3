// Lanes of one warp exchange values in shared memory and count on running in lockstep.

__global__ void neighbour_by_xor(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = staged[threadIdx.x ^ 1]; // expect: implicit-warp-sync
}

#define FOLD(sums, distance) sums[threadIdx.x] += sums[threadIdx.x + distance]

__global__ void unrolled_tail(int *values) {
    __shared__ volatile int sums[128];
    sums[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32)
        FOLD(sums, 16); // expect: implicit-warp-sync
    __syncthreads();
    values[threadIdx.x] = sums[threadIdx.x];
}

struct WarpSlot {
    int *slots;
    __device__ void put(int value) { slots[threadIdx.x / 32] = value; }
    __device__ int get() const { return slots[threadIdx.x / 32]; } // expect: implicit-warp-sync
};

__global__ void leader_broadcasts(int *values) {
    __shared__ int slots[4];
    WarpSlot slot{slots};
    if (threadIdx.x % 32 == 0)
        slot.put(values[threadIdx.x]);
    values[threadIdx.x] = slot.get();
}

__global__ void shuffle_does_not_order_memory(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    int first = __shfl_sync(0xffffffffu, values[threadIdx.x], 0);
    values[threadIdx.x] = first + staged[threadIdx.x ^ 31]; // expect: implicit-warp-sync
}

__global__ void vote_does_not_order_memory(int *values) {
    __shared__ int staged[128];
    auto opposite = [&] { return staged[threadIdx.x ^ 16]; }; // expect: implicit-warp-sync
    staged[threadIdx.x] = values[threadIdx.x];
    if (__ballot_sync(0xffffffffu, values[threadIdx.x] > 0))
        values[threadIdx.x] = opposite();
}

__global__ void back_edge(int *values, int rounds) {
    __shared__ int rows[4][32];
    int carried = values[threadIdx.y * 32 + threadIdx.x];
    while (rounds-- > 0) {
        rows[threadIdx.y][threadIdx.x] = carried; // expect: implicit-warp-sync
        __syncwarp();
        carried += rows[threadIdx.y][(threadIdx.x + 1) % 32];
    }
    values[threadIdx.y * 32 + threadIdx.x] = carried;
}

__global__ void block_is_one_warp(int *values) {
    extern __shared__ int reversed[];
    reversed[blockDim.x - 1 - threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = reversed[threadIdx.x]; // expect: implicit-warp-sync
}

__global__ void mask_covers_half_the_exchange(int *values) {
    __shared__ int staged[128];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncwarp(threadIdx.x % 32 < 16 ? 0x0000ffffu : 0xffff0000u);
    values[threadIdx.x] = staged[threadIdx.x ^ 16]; // expect: implicit-warp-sync
}

template <typename Value> __global__ void never_instantiated(Value *values) {
    __shared__ Value staged[256];
    staged[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = staged[threadIdx.x & ~31u]; // expect: implicit-warp-sync
}

void launch(int *values, int rounds) {
    neighbour_by_xor<<<1, 128>>>(values);
    unrolled_tail<<<1, 128>>>(values);
    leader_broadcasts<<<1, 128>>>(values);
    shuffle_does_not_order_memory<<<1, 128>>>(values);
    vote_does_not_order_memory<<<1, 128>>>(values);
    back_edge<<<1, dim3(32, 4)>>>(values, rounds);
    block_is_one_warp<<<1, 32, 128>>>(values);
    mask_covers_half_the_exchange<<<1, 128>>>(values);
}
