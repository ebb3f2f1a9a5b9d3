#include "wrappers.h"

__global__ void mirror(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = out[threadIdx.x];
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void count(int *out) {
    int n = 0;
    atomicAdd(&n, 1);
    atomicAdd(&n, 2);
    *out = n;
}

__global__ void first_caller(int *out) {
    __shared__ int rows[64];
    rows[threadIdx.x] = out[threadIdx.x];
    out[threadIdx.x] = load_shared(&rows[63 - threadIdx.x]);
}

__global__ void second_caller(int *out) {
    __shared__ int columns[64];
    columns[threadIdx.x] = out[threadIdx.x];
    out[threadIdx.x] = load_shared(&columns[63 - threadIdx.x]);
}

__global__ void peeker(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = out[threadIdx.x];
    out[threadIdx.x] = peek_shared(&tile[63 - threadIdx.x]);
}
