// Masks that disagree with the lanes that take part.

__global__ void leaves_out_the_caller(int *values) {
    values[threadIdx.x] = __shfl_sync(0xffff, values[threadIdx.x], 0); // expect: warp-mask
}

__global__ void leaves_out_the_source(int *values) {
    if (threadIdx.x % 32 < 16)
        values[threadIdx.x] = __shfl_down_sync(0xffffu, values[threadIdx.x], 8); // expect: warp-mask
}

__global__ void width_is_no_power_of_two(int *values) {
    values[threadIdx.x] = __shfl_sync(0xffffffffu, values[threadIdx.x], 0, 12); // expect: warp-mask
}

struct Warp {
    static constexpr unsigned everyone = ~0u;
    __device__ static bool any(bool condition) { return __any_sync(everyone, condition); } // expect: warp-mask
};

__global__ void vote_under_a_data_branch(int *values) {
    int mine = values[threadIdx.x];
    if (mine > 0)
        mine = Warp::any(mine > 100);
    __syncthreads();
    values[threadIdx.x] = mine;
}

__global__ void uneven_trip_count(const int *in, int *out) {
    int count = 0;
    for (int i = threadIdx.x; i < 200; i += blockDim.x)
        count += __popc(__ballot_sync(0xffffffffu, in[i] > 0)); // expect: warp-mask
    __syncthreads();
    out[threadIdx.x] = count;
}

#define WARP_BARRIER() __syncwarp()

__global__ void default_mask_in_one_lane(int *values) {
    if (threadIdx.x % 32 == 0)
        WARP_BARRIER(); // expect: warp-mask
    __syncthreads();
    values[threadIdx.x] = 1;
}

__global__ void ballot_of_another_condition(int *values) {
    int mine = values[threadIdx.x];
    unsigned even = __ballot_sync(0xffffffffu, threadIdx.x % 2 == 0);
    auto agree = [=] { return __all_sync(even, mine > 0); }; // expect: warp-mask
    if (threadIdx.x % 2 == 1)
        mine = agree();
    values[threadIdx.x] = mine;
}

__global__ void shuffle_in_assembly(int *values) {
    int mine = values[threadIdx.x], first;
    asm volatile("shfl.sync.idx.b32 %0, %1, 0, 31, 0xff;" : "=r"(first) : "r"(mine)); // expect: warp-mask
    values[threadIdx.x] = first;
}

template <typename Value> __global__ void never_instantiated(Value *values) {
    values[threadIdx.x] = __shfl_xor_sync(0xfffffff, values[threadIdx.x], 1); // expect: warp-mask
}

void launch(const int *in, int *values) {
    leaves_out_the_caller<<<1, 64>>>(values);
    leaves_out_the_source<<<1, 64>>>(values);
    width_is_no_power_of_two<<<1, 64>>>(values);
    vote_under_a_data_branch<<<1, 64>>>(values);
    uneven_trip_count<<<1, 64>>>(in, values);
    default_mask_in_one_lane<<<1, 64>>>(values);
    ballot_of_another_condition<<<1, 64>>>(values);
    shuffle_in_assembly<<<1, 64>>>(values);
}
