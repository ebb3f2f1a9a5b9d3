// A correct PyTorch extension, read without PyTorch.
#include <ATen/AccumulateType.h>
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

template <class T> C10_LAUNCH_BOUNDS_1(256) __global__ void scale(T *values, T *sum, int count) {
    CUDA_KERNEL_LOOP(i, count) {
        at::acc_type<T, true> wide = values[i] * 2 + values[i] / 2.f;
        values[i] = wide > 0 ? T(wide) : -values[i];
        gpuAtomicAdd(sum, values[i]);
    }
}

template <class T> __global__ void rows(torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits> table) {
    T value = WARP_SHFL_XOR(table[blockIdx.x][threadIdx.x], 1, C10_WARP_SIZE);
    atomicAdd(&table.data()[table.size(0) * table.stride(0) + table.size(1) * table.stride(1)], value);
}

torch::Tensor forward(torch::Tensor input) {
    TORCH_CHECK(input.is_cuda() && input.dtype() == torch::kHalf, "not on the device");
    const at::cuda::OptionalCUDAGuard guard(device_of(input));
    auto sum = torch::zeros({1, input.size(0)}, input.options().dtype(at::kHalf));
    AT_DISPATCH_REDUCED_FLOATING_TYPES(input.scalar_type(), "scale", [&] {
        scale<<<4, 256, 0, at::cuda::getCurrentCUDAStream()>>>(input.data_ptr<scalar_t>(), sum.data_ptr<scalar_t>(),
                                                               input.numel());
    });
    AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, input.scalar_type(), "rows", ([&] {
        rows<scalar_t><<<2, 32, 0, at::cuda::getCurrentCUDAStream()>>>(
            input.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
    }));
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    return sum.view({-1});
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("forward", &forward, py::arg("input")); }
