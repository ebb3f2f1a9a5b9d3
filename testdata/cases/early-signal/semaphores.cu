// A few threads each tell one peer GPU, whose code is out of sight.
#include <cuda/atomic>

using Flag = cuda::atomic_ref<unsigned, cuda::thread_scope_system>;

struct Link {
    unsigned *theirs, *ours, *expected;
    float *inbox;
};

static __device__ void send(const Link *links, int peers, const float *in) {
    for (int peer = 0; peer < peers; peer++)
        links[peer].inbox[threadIdx.x] = in[threadIdx.x];
}

static __device__ void await(const Link &link) {
    *link.expected += 1;
    while (Flag(*link.ours).load(cuda::memory_order_acquire) < *link.expected) {}
}

__global__ void no_barrier(const Link *links, int peers, const float *in, unsigned round) {
    send(links, peers, in);
    if (threadIdx.x < peers)
        Flag(*links[threadIdx.x].theirs).store(round, cuda::memory_order_release); // expect: early-signal
}

__global__ void with_barrier(const Link *links, int peers, const float *in, float *out, unsigned round) {
    for (int step = 0; step < 2; step++) {
        out[threadIdx.x] += in[threadIdx.x];
        send(links, peers, in);
        __syncthreads();
        if (threadIdx.x < peers) {
            Flag(*links[threadIdx.x].theirs).store(round + step, cuda::memory_order_release);
            await(links[threadIdx.x]);
        }
        __syncthreads();
    }
}

__global__ void each_warp_for_itself(const Link *links, int peers, const float *in, unsigned round) {
    links->inbox[threadIdx.x] = in[threadIdx.x];
    __syncwarp();
    if (threadIdx.x % 32 == 0)
        Flag(links->theirs[threadIdx.x / 32]).store(round, cuda::memory_order_release);
}

__global__ void each_lane_for_itself(const Link *links, int peers, const float *in, unsigned round) {
    if (threadIdx.x < peers) {
        *links[threadIdx.x].inbox = in[threadIdx.x];
        Flag(*links[threadIdx.x].theirs).store(round, cuda::memory_order_release);
    }
}

static __device__ void tell(const Link &link, unsigned round) {
    Flag(*link.theirs).store(round, cuda::memory_order_release);
}

// Each call lacks a barrier of its own.
__global__ void twice_through_a_helper(const Link *links, int peers, const float *in) {
    send(links, peers, in);
    if (threadIdx.x < peers)
        tell(links[threadIdx.x], 1); // expect: early-signal
    __syncthreads();
    send(links, peers, in + blockDim.x);
    if (threadIdx.x < peers)
        tell(links[threadIdx.x], 2); // expect: early-signal
}
