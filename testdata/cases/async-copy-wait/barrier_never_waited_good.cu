// The copy completes on a barrier object.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#include <cuda/barrier>

__global__ void kernel(const int *x, int *o, int n) {
    __shared__ int s[128];
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    auto b = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&bar, b.size());
    b.sync();
    for (int i = 0; i < n; i++) {
        cuda::memcpy_async(b, s, x + i * 128, sizeof s, bar);
        bar.arrive_and_wait();
        o[i * 128 + threadIdx.x] = s[threadIdx.x];
        b.sync();
    }
}

void run(int *a, int *o, int n) {
    kernel<<<1, 128>>>(a, o, n);
}
