// RMM's buffers are allocated and freed in the order of a stream, and RAFT's copies wait for nothing.
#include <raft/core/device_mdarray.hpp>
#include <raft/core/resource/cuda_stream.hpp>
#include <raft/util/cudart_utils.hpp>
#include <rmm/device_uvector.hpp>
#include <rmm/exec_policy.hpp>
#include <thrust/sort.h>

constexpr int count = 256;

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void fill_view(raft::device_matrix_view<int, int> table) { table(blockIdx.x, threadIdx.x) = 1; }

void buffer_dies_under_another_stream(rmm::cuda_stream_view stream) {
    rmm::cuda_stream side;
    rmm::device_uvector<int> scratch(count, stream);
    stream.synchronize();
    fill<<<1, count, 0, side.value()>>>(scratch.data()); // expect: stream-race
}

void buffer_is_given_to_that_stream(rmm::cuda_stream_view stream) {
    rmm::cuda_stream side;
    rmm::device_uvector<int> scratch(count, stream);
    stream.synchronize();
    scratch.set_stream(side);
    fill<<<1, count, 0, side.value()>>>(scratch.data());
}

static rmm::device_uvector<int> filled(rmm::cuda_stream_view stream) {
    rmm::device_uvector<int> values(count, stream);
    fill<<<1, count, 0, stream>>>(values.data());
    return values;
}

int buffer_is_moved_on(rmm::cuda_stream_view stream) {
    auto first = filled(stream);
    auto values = std::move(first);
    thrust::sort(rmm::exec_policy_nosync(stream), values.begin(), values.end());
    return values.front_element(stream);
}

void pointer_outlives_its_buffer(rmm::cuda_stream_view stream) {
    int *values = filled(stream).data();
    thrust::sort(rmm::exec_policy(stream), values, values + count); // expect: stream-race
}

int element_read_in_another_stream(rmm::cuda_stream_view stream, rmm::cuda_stream_view other) {
    auto values = filled(stream);
    return values.element(0, other); // expect: stream-race
}

int pinned_copy_read_at_once(const raft::resources &resources) {
    auto device = raft::make_device_matrix<int, int>(resources, 4, count);
    auto host = raft::make_pinned_matrix<int, int>(resources, 4, count);
    fill_view<<<4, count, 0, raft::resource::get_cuda_stream(resources)>>>(device.view());
    raft::copy(resources, host.view(), raft::make_const_mdspan(device.view()));
    return host(1, 2); // expect: stream-race
}

int pageable_copy_read_at_once(const raft::handle_t &handle, const int *device) {
    auto host = raft::make_host_vector<int>(count);
    raft::copy(host.data_handle(), device, count, handle.get_stream());
    return host(0); // expect-note: stream-race
}

int copy_is_waited_for(const raft::resources &resources, const int *device) {
    auto host = raft::make_pinned_vector<int>(resources, count);
    raft::update_host(host.data_handle(), device, count, raft::resource::get_cuda_stream(resources));
    raft::resource::sync_stream(resources);
    return host(0);
}

// Nothing instantiates this, so its conversions and its moves are not spelled out.
template <class Unused> int as_written(const raft::resources &resources, int *host, Unused) {
    auto stream = raft::resource::get_cuda_stream(resources);
    raft::device_vector<int, int> values = raft::make_device_vector<int, int>(resources, count);
    fill<<<1, count, sizeof(Unused), stream>>>(values.data_handle());
    raft::device_vector<int, int> moved = std::move(values);
    raft::copy(host, moved.data_handle(), count, stream);
    stream.synchronize();
    return host[0];
}

void pool_runs_ahead_of_the_main_stream(const raft::resources &all, int *values) {
    fill<<<1, count, 0, raft::resource::get_cuda_stream(all)>>>(values);
    cudaMemsetAsync(values, 0, 4, raft::resource::get_stream_from_stream_pool(all)); // expect: stream-race
}

void pool_and_main_stream_wait_for_each_other(const raft::resources &all, int *values) {
    fill<<<1, count, 0, raft::resource::get_cuda_stream(all)>>>(values);
    raft::resource::wait_stream_pool_on_stream(all);
    cudaMemsetAsync(values, 0, 4, raft::resource::get_next_usable_stream(all));
    raft::resource::sync_stream_pool(all);
    fill<<<1, count, 0, raft::resource::get_cuda_stream(all)>>>(values);
}

void stream_of_a_pool_is_not_waited_for(rmm::cuda_stream_view stream, int *values) {
    rmm::cuda_stream_pool pool(4);
    fill<<<1, count, 0, pool.get_stream()>>>(values);
    cudaMemsetAsync(values, 0, 4, stream); // expect: stream-race
}
