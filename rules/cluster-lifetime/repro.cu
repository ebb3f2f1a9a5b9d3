// The second block of a cluster works for a while, and then reads a word in the shared memory of the first.
#include "../repro.cuh"

#include <cooperative_groups.h>

constexpr int message = 42;

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define IN_PAIRS __cluster_dims__(2)
#else
#define IN_PAIRS
#endif

namespace buggy {

__global__ void IN_PAIRS pass_on(int *received) {
#if __CUDA_ARCH__ >= 900
    __shared__ int word;
    cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    word = message;
    cluster.sync();
    if (cluster.block_rank() == 1) {
        work_for_a_while();
        *received = *cluster.map_shared_rank(&word, 0); // expect: cluster-lifetime
    }
#endif
}

// A fault ends the context, so the word is never freed.
Seen run() {
    int *received, value = 0;
    CHECK(cudaMalloc(&received, sizeof(int)));
    pass_on<<<2, 1>>>(received);
    CHECK(cudaGetLastError());
    cudaError_t status = cudaMemcpy(&value, received, sizeof value, cudaMemcpyDeviceToHost);
    return {value, status};
}

} // namespace buggy

namespace fixed {

__global__ void IN_PAIRS pass_on(int *received) {
#if __CUDA_ARCH__ >= 900
    __shared__ int word;
    cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    word = message;
    cluster.sync();
    if (cluster.block_rank() == 1) {
        work_for_a_while();
        *received = *cluster.map_shared_rank(&word, 0);
    }
    cluster.sync();
#endif
}

// A fault ends the context, so the word is never freed.
Seen run() {
    int *received, value = 0;
    CHECK(cudaMalloc(&received, sizeof(int)));
    pass_on<<<2, 1>>>(received);
    CHECK(cudaGetLastError());
    cudaError_t status = cudaMemcpy(&value, received, sizeof value, cudaMemcpyDeviceToHost);
    return {value, status};
}

} // namespace fixed

int main() { return demonstrate({{"the word that was read", message, buggy::run, fixed::run}}, 90); }
