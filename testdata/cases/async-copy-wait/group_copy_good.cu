// A group copies a whole tile.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#include <cooperative_groups/memcpy_async.h>

__global__ void kernel(const float *x, float *o) {
    __shared__ float s[256];
    auto b = cg::this_thread_block();
    cg::memcpy_async(b, s, x + blockIdx.x * 256, sizeof s);
    cg::wait(b);
    o[blockIdx.x * 256 + threadIdx.x] = s[255 - threadIdx.x];
}
