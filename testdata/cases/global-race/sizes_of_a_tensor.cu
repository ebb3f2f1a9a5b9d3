#include <cassert>

struct Tensor {
    long rows, columns, groups;
    int *data;
};

// With sizes that are all alike, the loop's bound has a divisor of 0.
__global__ void mark_bands(int *found, long bands) {
    for (long band = 0; band < bands; band++)
        found[threadIdx.x / 2] = threadIdx.x; // expect: global-race
}

void launch_bands(const Tensor &tensor) {
    long height = tensor.rows / (tensor.groups * 64);
    mark_bands<<<1, 256>>>(tensor.data, tensor.columns / height);
}

__global__ void mark_rows(int *found, long columns) {
    found[threadIdx.x / 2 + blockIdx.x / columns] = threadIdx.x; // expect: global-race
}

// No one size can be changed to meet the assertion. A null tensor would meet it, and leave nothing to divide by.
void launch_rows(const Tensor *tensor) {
    long rows = tensor ? tensor->rows : 0, columns = tensor ? tensor->columns : 0, groups = tensor ? tensor->groups : 0;
    assert(rows + columns + groups < 500);
    mark_rows<<<1, 256>>>(tensor->data, columns);
}

__global__ void mark_planes(int *found, int elements) {
    if (__popc(elements) <= 1)
        found[threadIdx.x / 2 + blockIdx.x / elements] = threadIdx.x; // expect: global-race
}

// The kernel wants a power of two, and the product of four large ones overflows to 0.
void launch_planes(int *found, int batch, int channels, int height, int width) {
    mark_planes<<<1, 256>>>(found, batch * channels * height * width);
}
