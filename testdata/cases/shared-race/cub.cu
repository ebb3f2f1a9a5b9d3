// CUB's temporary storage may be used again only after a barrier.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

using Reduce = cub::BlockReduce<int, 128>;
using Scan = cub::BlockScan<int, 128>;

__global__ void storage_used_again(const int *in, int *out) {
    __shared__ Reduce::TempStorage storage;
    int first = Reduce(storage).Sum(in[threadIdx.x]);
    int second = Reduce(storage).Sum(in[128 + threadIdx.x]); // expect: shared-race
    if (threadIdx.x == 0)
        *out = first + second;
}

__global__ void storage_in_a_union(const int *in, int *out) {
    __shared__ union {
        Scan::TempStorage scan;
        Reduce::TempStorage reduce;
    } storage;
    int before;
    Scan(storage.scan).ExclusiveSum(in[threadIdx.x], before);
    int sum = Reduce(storage.reduce).Sum(before); // expect: shared-race
    if (threadIdx.x == 0)
        *out = sum;
}

__global__ void barrier_between_uses(const int *in, int *out) {
    __shared__ Reduce::TempStorage storage;
    for (int row = 0; row < 4; row++) {
        int sum = Reduce(storage).Sum(in[row * 128 + threadIdx.x]);
        if (threadIdx.x == 0)
            out[row] = sum;
        __syncthreads();
    }
}

__global__ void storage_for_each_use(const int *in, int *out) {
    __shared__ Reduce::TempStorage storage[2];
    int first = Reduce(storage[0]).Sum(in[threadIdx.x]);
    int second = Reduce(storage[1]).Sum(in[128 + threadIdx.x]);
    if (threadIdx.x == 0)
        *out = first + second;
}

void launch(const int *in, int *out) {
    storage_used_again<<<1, 128>>>(in, out);
    storage_in_a_union<<<1, 128>>>(in, out);
    barrier_between_uses<<<1, 128>>>(in, out);
    storage_for_each_use<<<1, 128>>>(in, out);
}
