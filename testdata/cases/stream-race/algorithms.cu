// What Thrust's and CUB's algorithms read and write, and in which stream.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

constexpr int count = 256;

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }

static int *managed() {
    int *values;
    cudaMallocManaged(&values, count * sizeof(int));
    return values;
}

static cudaStream_t make_stream() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

void sort_in_the_default_stream(int *values) {
    fill<<<1, count, 0, make_stream()>>>(values);
    thrust::sort(thrust::device, values, values + count); // expect: stream-race
}

int sort_in_the_same_stream() {
    int *values = managed();
    cudaStream_t stream = make_stream();
    fill<<<1, count, 0, stream>>>(values);
    thrust::sort(thrust::cuda::par.on(stream), values, values + count);
    return values[7];
}

int policy_that_does_not_wait(const int *in) {
    int *out = managed();
    thrust::transform(thrust::cuda::par_nosync.on(make_stream()), in, in + count, out, thrust::negate<int>());
    return out[7]; // expect: stream-race
}

void halves_in_two_streams(int *values) {
    thrust::fill(thrust::cuda::par_nosync.on(make_stream()), values, values + count, 1);
    thrust::fill(thrust::cuda::par_nosync.on(make_stream()), values + count, values + 2 * count, 2);
}

int raw_pointers_choose_the_host() {
    int *values = managed();
    fill<<<1, count>>>(values);
    return thrust::reduce(values, values + count); // expect: stream-race
}

int vector_element_is_read_in_the_default_stream() {
    thrust::device_vector<int> values(count);
    fill<<<1, count, 0, make_stream()>>>(thrust::raw_pointer_cast(values.data()));
    return values[3]; // expect: stream-race
}

int filling_constructor_waits() {
    int *values = managed();
    fill<<<1, count>>>(values);
    thrust::device_vector<int> zeros(count);
    return values[0];
}

int empty_constructor_does_not() {
    int *values = managed();
    fill<<<1, count>>>(values);
    thrust::device_vector<int> none;
    return values[0]; // expect: stream-race
}

int sum_read_at_once(const int *values, void *storage, cudaStream_t stream) {
    int *sum = managed();
    size_t size = 0;
    cub::DeviceReduce::Sum(nullptr, size, values, sum, count, stream);
    *sum = 0;
    cub::DeviceReduce::Sum(storage, size, values, sum, count, stream);
    return *sum; // expect: stream-race
}

void storage_shared_by_two_streams(int *first, int *second, size_t size) {
    void *storage;
    cudaMalloc(&storage, size);
    cub::DeviceScan::InclusiveSum(storage, size, first, first, count, make_stream());
    cub::DeviceScan::InclusiveSum(storage, size, second, second, count, make_stream()); // expect: stream-race
}

int stream_passed_along(int *keys, void *storage, size_t size) {
    int *sorted = managed();
    cudaStream_t stream = make_stream();
    fill<<<1, count, 0, stream>>>(keys);
    cub::DeviceRadixSort::SortKeys(storage, size, keys, sorted, count, 0, 32, stream);
    cudaStreamSynchronize(stream);
    return sorted[0];
}

// Nothing instantiates this, so the types that say where the algorithms run are not known.
template <class T> void in_a_template_as_written(T *values, void *storage, size_t size) {
    cudaStream_t stream = make_stream();
    cudaMemsetAsync(values, 0, size, stream);
    cub::DeviceScan::InclusiveSum(storage, size, values, values, count, stream);
    thrust::fill(thrust::cuda::par.on(stream), values, values + count, T());
}
