// Waits whose load the compiler may hoist out of the loop, or serve from a stale cache.

__global__ void pointer_is_volatile_not_the_word(int *volatile flag, int *out) {
    while (*flag == 0) {} // expect: stale-poll
    out[blockIdx.x] = 1;
}

__global__ void wait_by_goto(const int *flag, int *out) {
poll:
    if (flag[1] < 3) // expect: stale-poll
        goto poll;
    out[blockIdx.x] = 1;
}

struct Latch {
    unsigned open;
    __device__ bool is_open() const { return open != 0; } // expect: stale-poll
};

__global__ void wait_through_member(const Latch *latch, int *out) {
    const Latch &gate = *latch;
    while (!gate.is_open()) {}
    out[blockIdx.x] = 1;
}

#define SPIN_UNTIL(condition) for (;;) { if (condition) break; }

__global__ void cache_hint_in_macro(const int *flag, int *out) {
    SPIN_UNTIL(__ldcv(flag) == 1) // expect: stale-poll
    out[blockIdx.x] = 1;
}

__global__ void relayed_by_lambda(const int *progress, int wanted, int *out) {
    auto latest = [=] { return __ldcg(progress); }; // expect: stale-poll
    for (int seen = -1; seen < wanted; seen = latest()) {}
    out[blockIdx.x] = 1;
}

template <typename Word> __global__ void never_instantiated(const Word *flag, int *out) {
    while (flag[0] == 0) {} // expect: stale-poll
    out[blockIdx.x] = 1;
}

__device__ int released;

struct WaitOnExit {
    __device__ ~WaitOnExit() {
        while (released == 0) {} // expect: stale-poll
    }
};

__global__ void wait_in_destructor(int *out) {
    WaitOnExit guard;
    out[blockIdx.x] = 1;
}

__global__ void barrier_does_not_reach_other_blocks(int *flag, int *out) {
    if (blockIdx.x == 0) {
        if (threadIdx.x == 0)
            atomicExch(flag, 1);
        return;
    }
    while (__syncthreads_or(*flag) == 0) {} // expect: stale-poll
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void plain_shared_flag(int *out) {
    __shared__ int go;
    if (threadIdx.x == 0)
        go = 0;
    __syncthreads();
    if (threadIdx.x == 32)
        atomicExch(&go, 1);
    if (threadIdx.x == 0) {
        while (go == 0) {} // expect: stale-poll
        out[blockIdx.x] = 1;
    }
}

__global__ void fence_in_the_loop(const int *flag, int *out) {
    while (*flag == 0) // expect-note: stale-poll
        __threadfence();
    out[blockIdx.x] = 1;
}

void launch(int *flag, Latch *latch, int *out) {
    pointer_is_volatile_not_the_word<<<4, 1>>>(flag, out);
    wait_by_goto<<<1, 1>>>(flag, out);
    wait_through_member<<<4, 1>>>(latch, out);
    cache_hint_in_macro<<<4, 1>>>(flag, out);
    relayed_by_lambda<<<4, 1>>>(flag, 5, out);
    wait_in_destructor<<<4, 1>>>(out);
    barrier_does_not_reach_other_blocks<<<2, 64>>>(flag, out);
    plain_shared_flag<<<4, 64>>>(out);
    fence_in_the_loop<<<4, 1>>>(flag, out);
}
