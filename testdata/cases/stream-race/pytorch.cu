// PyTorch's operators run in its current stream, which is the default stream only until someone chooses another.
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDAEvent.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

constexpr int count = 256;

__global__ void add_one(float *values) { values[threadIdx.x] += 1; }
__global__ void copy(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x]; }

static void order(at::cuda::CUDAStream earlier, at::cuda::CUDAStream later) {
    at::cuda::CUDAEvent event;
    event.record(earlier);
    event.block(later);
}

torch::Tensor launch_without_a_stream(const torch::Tensor &input) {
    auto output = torch::zeros_like(input);
    add_one<<<1, count>>>(output.data_ptr<float>()); // expect: stream-race
    return output * 2;
}

torch::Tensor launch_in_the_current_stream(const torch::Tensor &input) {
    auto output = torch::zeros_like(input);
    add_one<<<1, count, 0, at::cuda::getCurrentCUDAStream()>>>(output.data_ptr<float>());
    return output * 2;
}

torch::Tensor no_operator_in_sight(const torch::Tensor &input) {
    auto output = torch::empty_like(input);
    copy<<<1, count>>>(input.data_ptr<float>(), output.data_ptr<float>()); // expect-note: stream-race
    return output;
}

torch::Tensor device_is_waited_for_on_both_sides(const torch::Tensor &input) {
    auto output = input.clone();
    cudaDeviceSynchronize();
    add_one<<<1, count>>>(output.data_ptr<float>());
    cudaDeviceSynchronize();
    return output.sum();
}

float item_waits_for_the_current_stream_only(const torch::Tensor &input) {
    auto side = at::cuda::getStreamFromPool();
    auto total = torch::empty({count}, input.options());
    add_one<<<1, count, 0, side>>>(total.data_ptr<float>());
    return total.item<float>(); // expect: stream-race
}

torch::Tensor guard_moves_the_operators(const torch::Tensor &input) {
    auto current = at::cuda::getCurrentCUDAStream(), side = at::cuda::getStreamFromPool();
    auto output = input.clone();
    {
        at::cuda::CUDAStreamGuard guard(side);
        output.mul_(2); // expect: stream-race
    }
    order(side, current);
    return output;
}

torch::Tensor guard_with_both_waits(const torch::Tensor &input) {
    auto current = at::cuda::getCurrentCUDAStream(), side = at::cuda::getStreamFromPool();
    auto output = input.clone();
    order(current, side);
    {
        at::cuda::CUDAStreamGuard guard(side);
        output.mul_(2);
        add_one<<<1, count, 0, at::cuda::getCurrentCUDAStream()>>>(output.data_ptr<float>());
    }
    order(side, current);
    return output.cpu();
}

void scratch_dies_under_a_side_stream(float *out) {
    auto side = at::cuda::getStreamFromPool();
    auto scratch = torch::ones({count}, torch::kCUDA);
    order(at::cuda::getCurrentCUDAStream(), side);
    copy<<<1, count, 0, side>>>(scratch.data_ptr<float>(), out); // expect: stream-race
}

void scratch_is_recorded(float *out) {
    auto side = at::cuda::getStreamFromPool();
    auto scratch = torch::ones({count}, torch::kCUDA);
    order(at::cuda::getCurrentCUDAStream(), side);
    copy<<<1, count, 0, side>>>(scratch.data_ptr<float>(), out);
    scratch.record_stream(side);
}

void scratch_is_kept(float *out, std::vector<torch::Tensor> &kept) {
    auto side = at::cuda::getStreamFromPool();
    auto scratch = torch::ones({count}, torch::kCUDA);
    order(at::cuda::getCurrentCUDAStream(), side);
    copy<<<1, count, 0, side>>>(scratch.data_ptr<float>(), out);
    kept.push_back(scratch);
}

float download_that_does_not_block(const torch::Tensor &input) {
    auto host = input.to(torch::kCPU, true);
    return host.data_ptr<float>()[3]; // expect: stream-race
}

float download_that_blocks(const torch::Tensor &input) {
    auto host = input.cpu();
    return host.data_ptr<float>()[3];
}

void tensor_on_the_host(float *device) {
    auto table = torch::zeros({count});
    table.data_ptr<float>()[0] = 1;
    cudaMemcpy(device, table.data_ptr<float>(), count * sizeof(float), cudaMemcpyHostToDevice);
}

void host_fills_a_new_tensor_of_the_device(const torch::Tensor &input) {
    add_one<<<1, count, 0, at::cuda::getCurrentCUDAStream()>>>(input.data_ptr<float>());
    auto table = torch::empty({count}, input.options());
    table.data_ptr<float>()[0] = 1; // expect-note: stream-race
}

void host_waits_for_the_new_tensor(const torch::Tensor &input) {
    add_one<<<1, count, 0, at::cuda::getCurrentCUDAStream()>>>(input.data_ptr<float>());
    auto table = torch::empty({count}, input.options());
    cudaStreamSynchronize(at::cuda::getCurrentCUDAStream());
    table.data_ptr<float>()[0] = 1;
}

void each_device_clears_what_all_use(const torch::Tensor &shared) {
    for (const auto device : c10::irange(c10::cuda::device_count())) {
        c10::cuda::CUDAGuard guard(device);
        cudaMemsetAsync(shared.data_ptr(), 0, count, at::cuda::getCurrentCUDAStream(device)); // expect: stream-race
    }
}

void one_device_clears_and_the_others_wait(const torch::Tensor &shared, const torch::Tensor &copies) {
    cudaMemsetAsync(shared.data_ptr(), 0, count, at::cuda::getCurrentCUDAStream(0));
    for (const auto device : c10::irange(1, c10::cuda::device_count())) {
        c10::cuda::CUDAGuard guard(device);
        auto stream = at::cuda::getCurrentCUDAStream(device);
        order(at::cuda::getCurrentCUDAStream(0), stream);
        copy<<<1, count, 0, stream>>>(shared.data_ptr<float>(), copies.data_ptr<float>() + device * count);
    }
}
