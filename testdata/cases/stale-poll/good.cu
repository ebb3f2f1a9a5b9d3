// Polls that reload their word, and loops on memory that wait for nobody.
#include <cuda/atomic>

__global__ void cast_to_volatile(int *flag, int *out) {
    while (*(volatile int *)flag == 0) {}
    out[blockIdx.x] = 1;
}

struct Latch {
    volatile unsigned open;
    __device__ bool is_open() const { return open != 0; }
};

__global__ void volatile_member(const Latch *latch, int *out) {
    while (!latch->is_open()) {}
    out[blockIdx.x] = 1;
}

__global__ void atomic_as_load(int *flag, int *out) {
poll:
    if (atomicAdd(flag, 0) < 3)
        goto poll;
    out[blockIdx.x] = 1;
}

__global__ void relaxed_load(int *flag, int *out) {
    cuda::atomic_ref<int, cuda::thread_scope_device> word(*flag);
    while (word.load(cuda::memory_order_relaxed) == 0) {}
    out[blockIdx.x] = 1;
}

__global__ void volatile_load_in_assembly(const int *flag, int *out) {
    int seen;
    do {
        asm volatile("ld.volatile.global.s32 %0, [%1];" : "=r"(seen) : "l"(flag));
    } while (seen == 0);
    out[blockIdx.x] = 1;
}

__global__ void scan_for_terminator(const int *text, int *out) {
    const int *at = text + blockIdx.x;
    while (*at != 0)
        at++;
    out[blockIdx.x] = at - text;
}

__global__ void find_root(const int *parent, int *out) {
    int node = blockIdx.x;
    while (__ldg(&parent[node]) != node)
        node = __ldg(&parent[node]);
    out[blockIdx.x] = node;
}

__device__ void halve(int &value) { value /= 2; }

__global__ void loop_changes_its_word(int *values) {
    while (values[blockIdx.x] > 1)
        halve(values[blockIdx.x]);
}

__global__ void barrier_orders_own_block(const int *steps, int *out) {
    __shared__ int finished;
    int round = 0;
    do {
        __syncthreads();
        if (threadIdx.x == 0)
            finished = steps[round] == 0;
        round++;
        __syncthreads();
    } while (!finished);
    out[blockIdx.x * blockDim.x + threadIdx.x] = round;
}

__global__ void counts_up_to_a_loaded_limit(const int *limit, int *out) {
    int sum = 0;
    for (int i = 0; i != *limit; i++)
        sum += i;
    out[blockIdx.x] = sum;
}

void launch(int *flag, Latch *latch, int *out) {
    cast_to_volatile<<<4, 1>>>(flag, out);
    volatile_member<<<4, 1>>>(latch, out);
    atomic_as_load<<<4, 1>>>(flag, out);
    relaxed_load<<<4, 1>>>(flag, out);
    volatile_load_in_assembly<<<4, 1>>>(flag, out);
    scan_for_terminator<<<4, 1>>>(flag, out);
    find_root<<<4, 1>>>(flag, out);
    loop_changes_its_word<<<4, 1>>>(out);
    barrier_orders_own_block<<<4, 64>>>(flag, out);
    counts_up_to_a_loaded_limit<<<4, 1>>>(flag, out);
}
