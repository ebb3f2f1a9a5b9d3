// Correct code over CUB and Thrust.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

struct Larger {
    __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};
struct Running {
    int total;
    __device__ int operator()(int aggregate) { return (total += aggregate) - aggregate; }
};
struct Twice {
    __host__ __device__ int operator()(int a) const { return 2 * a; }
};

__global__ void scans(int *values, int count) {
    typedef cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE> Load;
    typedef cub::BlockScan<int, 64, cub::BLOCK_SCAN_WARP_SCANS> Scan;
    typedef cub::BlockRadixSort<int, 64, 4, int> Sort;
    typedef cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE> Store;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
        Sort::TempStorage sort;
        Store::TempStorage store;
    } storage;
    int items[4], ranks[4], aggregate;
    Running running{0};
    Load(storage.load).Load(values + blockIdx.x * 256, items, count, 0);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, ranks, running);
    __syncthreads();
    Scan(storage.scan).ExclusiveScan(items[0], items[0], 0, Larger(), aggregate);
    __syncthreads();
    Scan(storage.scan).InclusiveScan(items, items, Larger());
    __syncthreads();
    Sort(storage.sort).SortDescending(items, ranks, 0, 8);
    __syncthreads();
    Store(storage.store).Store(values + blockIdx.x * 256, items, count);
}

__global__ void neighbours(int *values, int *bins) {
    __shared__ cub::WarpReduce<int, 16>::TempStorage halves[4];
    __shared__ cub::WarpScan<int>::TempStorage warps[2];
    __shared__ int histogram[64];
    int items[2], ranks[2], heads[2], aggregate;
    cub::LoadDirectStriped<64>(threadIdx.x, values, items);
    cub::BlockExchange<int, 64, 2>().StripedToBlocked(items);
    cub::BlockDiscontinuity<int, 64>().FlagHeads(heads, items, Larger());
    cub::BlockAdjacentDifference<int, 64>().SubtractLeft(items, ranks, Larger());
    cub::BlockHistogram<int, 64, 2, 64, cub::BLOCK_HISTO_ATOMIC>().Histogram(items, histogram);
    cub::WarpScan<int>(warps[threadIdx.x / 32]).InclusiveSum(heads[0], heads[1], aggregate);
    int sum = cub::WarpReduce<int, 16>(halves[threadIdx.x / 16]).Reduce(aggregate, cuda::maximum<>());
    sum = cub::BlockReduce<int, 64>().Reduce(cub::ShuffleIndex<32>(sum, 0, ~0u), cuda::std::plus<int>());
    cub::ThreadStore<cub::STORE_CG>(bins + threadIdx.x, sum + cub::ThreadLoad<cub::LOAD_CG>(values));
}

int run(int *bins, cudaStream_t stream) {
    thrust::host_vector<int> host(256, 1);
    thrust::device_vector<int> values = host, keys(256);
    int *raw = thrust::raw_pointer_cast(values.data());
    scans<<<1, 64>>>(raw, 256);
    neighbours<<<1, 64>>>(raw, bins);
    size_t bytes = 0;
    cub::DeviceReduce::Sum(nullptr, bytes, raw, bins, 256);
    thrust::sort_by_key(keys.begin(), keys.end(), thrust::make_zip_iterator(thrust::make_tuple(values.begin())));
    thrust::transform(thrust::cuda::par.on(stream), raw, raw + 256, raw, Twice());
    auto first = thrust::make_counting_iterator(0);
    host = values;
    keys[0] = thrust::reduce(values.begin(), values.end());
    return keys[0] + *thrust::max_element(keys.begin(), keys.end()) +
           thrust::transform_reduce(thrust::device, first, first + 9, Twice(), 0, Larger());
}
