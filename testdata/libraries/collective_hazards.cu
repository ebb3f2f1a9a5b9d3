// The hazards of CUB's collectives, each beside the nearest use that has none.
#include <cub/cub.cuh>

typedef cub::BlockReduce<int, 128> Reduce;
typedef cub::BlockScan<int, 128, cub::BLOCK_SCAN_WARP_SCANS> Scan;

__global__ void reduces_twice(int *values) {
    __shared__ Reduce::TempStorage storage;
    int first = Reduce(storage).Sum(values[threadIdx.x]);
    int second = Reduce(storage).Sum(values[128 + threadIdx.x]); // expect: shared-race
    if (threadIdx.x == 0)
        values[256] = first + second;
}

__global__ void reduces_twice_with_barrier(int *values) {
    __shared__ Reduce::TempStorage storage;
    int first = Reduce(storage).Sum(values[threadIdx.x]);
    __syncthreads();
    int second = Reduce(storage).Sum(values[128 + threadIdx.x]);
    if (threadIdx.x == 0)
        values[256] = first + second;
}

__global__ void reduces_in_two_dimensions(int *values) {
    int sum = cub::BlockReduce<int, 16, cub::BLOCK_REDUCE_RAKING, 8>().Sum(values[threadIdx.y * 16 + threadIdx.x]);
    if (threadIdx.x == 0 && threadIdx.y == 0)
        values[256] = sum;
}

__global__ void reduces_in_some_threads(int *values) {
    if (threadIdx.x < 64)
        values[threadIdx.x] = Reduce().Sum(1); // expect: divergent-barrier
}

__global__ void branches_on_a_partial_result(int *values) {
    if (Reduce().Sum(values[threadIdx.x]) > 0)
        __syncthreads(); // expect: divergent-barrier
}

__global__ void branches_on_an_aggregate(int *values) {
    int prefix, aggregate;
    Scan().ExclusiveSum(values[threadIdx.x], prefix, aggregate);
    if (aggregate > 0)
        __syncthreads();
    values[threadIdx.x] = prefix;
}

__global__ void scans_in_a_loop(int *values, int rows) {
    __shared__ Scan::TempStorage storage;
    for (int *row = values; row < values + rows * 128; row += 128)
        Scan(storage).InclusiveSum(row[threadIdx.x], row[threadIdx.x]); // expect: shared-race
}

__global__ void loads_directly_in_some_threads(int *values) {
    int items[2];
    if (threadIdx.x < 64) {
        cub::BlockLoad<int, 128, 2>().Load(values, items);
        cub::BlockStore<int, 128, 2>().Store(values, items);
    }
}

__global__ void transposes_twice(int *out, const int *in) {
    typedef cub::BlockLoad<int, 128, 2, cub::BLOCK_LOAD_TRANSPOSE> Load;
    __shared__ Load::TempStorage storage;
    int first[2], second[2];
    Load(storage).Load(in, first);
    Load(storage).Load(in + 256, second); // expect: shared-race
    out[threadIdx.x] = first[0] + second[1];
}

void run(int *values, int *more, int rows) {
    reduces_twice<<<1, 128>>>(values);
    reduces_twice_with_barrier<<<1, 128>>>(values);
    reduces_in_two_dimensions<<<1, dim3(16, 8)>>>(values);
    reduces_in_some_threads<<<1, 128>>>(values);
    branches_on_a_partial_result<<<1, 128>>>(values);
    branches_on_an_aggregate<<<1, 128>>>(values);
    scans_in_a_loop<<<1, 128>>>(values, rows);
    loads_directly_in_some_threads<<<1, 128>>>(values);
    transposes_twice<<<1, 128>>>(values, more);
}
