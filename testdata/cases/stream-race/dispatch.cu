// A race in one arm of a dispatch that is too wide for a few runs by chance to find.
#include <cuda_runtime.h>

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }

static int download(const int *device) {
    int *host;
    cudaMallocHost(&host, sizeof(int));
    cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
    return *host; // expect: stream-race
}

static int download_and_wait(const int *device) {
    int *host;
    cudaMallocHost(&host, sizeof(int));
    cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
    cudaStreamSynchronize(0);
    return *host;
}

#define ARM(n) case n: fill<<<1, 256>>>(device); fill<<<1, 256>>>(device); return n;
#define TEN_ARMS(n) ARM(n##0) ARM(n##1) ARM(n##2) ARM(n##3) ARM(n##4) ARM(n##5) ARM(n##6) ARM(n##7) ARM(n##8) ARM(n##9)

int perform(int operation, int *device) {
    switch (operation) {
        TEN_ARMS(1) TEN_ARMS(2) TEN_ARMS(3) TEN_ARMS(4) TEN_ARMS(5)
    case 60:
        return download(device);
    default:
        return download_and_wait(device);
    }
}
