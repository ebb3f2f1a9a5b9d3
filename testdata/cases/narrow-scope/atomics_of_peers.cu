// Atomics of device scope on a buffer that kernels on several GPUs update at once.
#include <c10/cuda/CUDAStream.h>
#include <torch/extension.h>

__global__ void count_all(int *total) { atomicAdd(total, 1); } // expect-warning: narrow-scope
__global__ void count_all_for_the_system(int *total) { atomicAdd_system(total, 1); }
__global__ void count_in_turn(int *total) { atomicAdd(total, 1); }
__global__ void count_own(int *totals, int device) { atomicAdd(&totals[device], 1); }
__global__ void bin(int *bins, const int *keys) { atomicAdd(&bins[keys[threadIdx.x]], 1); } // expect-note: narrow-scope

void launch(int *first, int *second, int *third, int *fourth, int *bins, const int *keys, int devices) {
    for (int device = 0; device < devices; device++) {
        cudaSetDevice(device);
        count_in_turn<<<4, 64>>>(first);
        cudaDeviceSynchronize();
        count_all<<<4, 64>>>(second);
        count_all_for_the_system<<<4, 64>>>(third);
        count_own<<<4, 64>>>(fourth, device);
        bin<<<1, 64>>>(bins, keys + 64 * device);
    }
}

__global__ void sum_columns(int *totals, int first, int columns) {
    atomicAdd(&totals[(first + blockIdx.x * blockDim.x + threadIdx.x) % columns], 1); // expect-warning: narrow-scope
}

__global__ void sum_own_rows(int *totals, int first, int columns) {
    int index = first + blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&totals[index / columns * columns + index % columns], 1);
}

void launch_in_current_streams(torch::Tensor totals, torch::Tensor rows, int blocks, int columns) {
    for (const auto device : c10::irange(c10::cuda::device_count())) {
        cudaSetDevice(device);
        auto stream = c10::cuda::getCurrentCUDAStream(device);
        sum_columns<<<blocks, 64, 0, stream>>>(totals.data_ptr<int>(), device * blocks * 64, columns);
        sum_own_rows<<<blocks, 64, 0, stream>>>(rows.data_ptr<int>(), device * blocks * 64, columns);
    }
}
