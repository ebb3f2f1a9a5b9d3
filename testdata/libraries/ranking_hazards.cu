// CUB's ranking and decoding classes, and warp classes whose width is no power of two.
#include <cub/cub.cuh>

__global__ void decode_twice(const int *in, int *out) {
    using Decode = cub::BlockRunLengthDecode<int, 64, 1, 2>;
    __shared__ Decode::TempStorage storage;
    int values[1] = {in[threadIdx.x]}, lengths[1] = {2}, items[2], total;
    Decode(storage, values, lengths, total).RunLengthDecode(items);
    Decode(storage, values, lengths, total).RunLengthDecode(items); // expect: shared-race
    out[threadIdx.x] = items[0];
}

__global__ void rank_and_scatter(unsigned *keys) {
    using Rank = cub::BlockRadixRank<64, 4, false>;
    __shared__ Rank::TempStorage storage;
    __shared__ unsigned sorted[128];
    unsigned mine[2] = {keys[2 * threadIdx.x], keys[2 * threadIdx.x + 1]};
    int ranks[2];
    Rank(storage).RankKeys(mine, ranks, cub::BFEDigitExtractor<unsigned>(0, 4));
    sorted[ranks[0]] = mine[0], sorted[ranks[1]] = mine[1];
    keys[2 * threadIdx.x] = sorted[threadIdx.x]; // expect: shared-race
}

__global__ void two_warps_share_a_storage(int *out) {
    using Reduce = cub::WarpReduce<int, 24>;
    __shared__ Reduce::TempStorage storage;
    if (threadIdx.x % 32 < 24)
        out[threadIdx.x] = Reduce(storage).Sum(out[threadIdx.x]); // expect: shared-race
}

__global__ void each_warp_has_its_own(int *out) {
    using Scan = cub::WarpScan<int, 24>;
    __shared__ Scan::TempStorage storage[2];
    int sum;
    if (threadIdx.x % 32 < 24) {
        Scan(storage[threadIdx.x / 32]).InclusiveSum(out[threadIdx.x], sum);
        out[threadIdx.x] = sum;
    }
}

void run(int *data, int *out) {
    decode_twice<<<1, 64>>>(data, out);
    rank_and_scatter<<<1, 64>>>((unsigned *)data);
    two_warps_share_a_storage<<<1, 64>>>(data);
    each_warp_has_its_own<<<1, 64>>>(data);
}
