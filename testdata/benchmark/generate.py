"""Writes the benchmark's CUDA code: correct kernels of the kinds that real projects are made of."""

from pathlib import Path

COMMON_HEADER = """\
#pragma once
#include <algorithm>
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <map>
#include <string>
#include <vector>

constexpr int THREADS = 256;

template <typename T> __device__ T warp_sum(T value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}
"""

# NAME stands for the kernel's name.
KERNELS = (
    """\
template <typename T> __global__ void NAME(const T *in, T *out, int count) {
    __shared__ T partial[THREADS];
    int index = blockIdx.x * THREADS + threadIdx.x;
    partial[threadIdx.x] = index < count ? in[index] : T(0);
    __syncthreads();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}
""",
    """\
template <typename T> __global__ void NAME(const T *in, T *out, int count) {
    __shared__ T tile[THREADS];
    T sum = 0;
    for (int start = 0; start < count; start += THREADS) {
        tile[threadIdx.x] = in[start + threadIdx.x];
        __syncthreads();
        for (int i = 0; i < THREADS; i++)
            sum += tile[i];
        __syncthreads();
    }
    out[blockIdx.x * THREADS + threadIdx.x] = sum;
}
""",
    """\
template <typename T> __global__ void NAME(const T *in, T *out, int count) {
    T sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += in[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, sum);
}
""",
)

LAUNCH = """\
void run_NAME(const float *in, float *out, int count, cudaStream_t stream) {
    NAME<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream>>>(in, out, count);
}
"""

EXCHANGE = """\
    tile[threadIdx.x] = value;
    __syncthreads();
    value += tile[(threadIdx.x + DISTANCE) % THREADS];
    __syncthreads();
"""


def many_kernels(prefix: str, count: int) -> str:
    kernels = ((KERNELS[i % len(KERNELS)] + LAUNCH).replace("NAME", f"{prefix}_{i}") for i in range(count))
    return '#include "common.cuh"\n\n' + "\n".join(kernels)


def long_kernel(statements: int) -> str:
    body = "".join(EXCHANGE.replace("DISTANCE", str(i % 255 + 1)) for i in range(statements // EXCHANGE.count(";")))
    return ('#include "common.cuh"\n\n__global__ void exchange(float *data) {\n    __shared__ float tile[THREADS];\n'
            f"    float value = data[threadIdx.x];\n{body}    data[threadIdx.x] = value;\n}}\n"
            "void run(float *data) { exchange<<<1, THREADS>>>(data); }\n")


def write_project(root: Path, files: int, kernels_per_file: int) -> list[Path]:
    (root / "common.cuh").write_text(COMMON_HEADER)
    paths = [root / f"part{i}.cu" for i in range(files)]
    for path in paths:
        path.write_text(many_kernels(path.stem, kernels_per_file))
    return paths
