// Measures what the runtime's calls wait for, where its manual does not say. The rows of
// analyzer/model/knowledge/host_api_rows.c that say "measured" rest on this; docs/host.md has the results.
//
//     nvcc -arch=native runtime_waits.cu -o runtime_waits && ./runtime_waits
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <thrust/device_vector.h>

constexpr size_t bytes = 1 << 20;
constexpr long long slow_cycles = 40000000;

__global__ void slow_kernel(volatile int *is_done) {
    for (long long start = clock64(); clock64() - start < slow_cycles;) {
    }
    *is_done = 1;
}

__global__ void look(const volatile int *word, int *seen) { *seen = *word; }

static int *flags;
static cudaStream_t blocking[2], non_blocking[2];

// Makes the call while a slow kernel runs in the first stream, and says who then finds that kernel finished: the host,
// or only a kernel in the second stream.
static const char *who_waits(const std::function<void()> &call, cudaStream_t *streams) {
    flags[0] = flags[1] = 0;
    slow_kernel<<<1, 1, 0, streams[0]>>>(flags);
    call();
    bool host_waited = *(volatile int *)flags;
    look<<<1, 1, 0, streams[1]>>>(flags, flags + 1);
    if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess)
        return "failed";
    return host_waited ? "host" : flags[1] ? "streams" : "nobody";
}

static void measure(const char *name, const std::function<void()> &prepare, const std::function<void()> &call) {
    // The first use of a call may load a kernel, which waits.
    prepare(), call(), prepare(), cudaDeviceSynchronize();
    printf("%-72s %-8s", name, who_waits(call, blocking));
    prepare(), cudaDeviceSynchronize();
    printf(" %s\n", who_waits(call, non_blocking));
}

#define MEASURE_AFTER(preparation, ...) measure(#__VA_ARGS__, [&] { preparation; }, [&] { __VA_ARGS__; })
#define MEASURE(...) MEASURE_AFTER(, __VA_ARGS__)

// How often a kernel in a non-blocking stream misses the last word of a cudaMemcpy from pageable memory.
static int stale_uploads(int *device, int *pageable, int tries) {
    size_t last = bytes / sizeof(int) - 1;
    int stale = 0;
    for (int round = 1; round <= tries; round++) {
        pageable[last] = round;
        cudaMemcpy(device, pageable, bytes, cudaMemcpyHostToDevice);
        look<<<1, 1, 0, non_blocking[0]>>>(device + last, flags + 1);
        cudaDeviceSynchronize();
        stale += flags[1] != round;
    }
    return stale;
}

int main() {
    int *device, *other, *pinned, *managed, *pageable = (int *)calloc(bytes, 1), *spare = (int *)calloc(bytes, 1), *p;
    if (cudaMallocHost(&flags, 2 * sizeof(int)) != cudaSuccess)
        return puts("no GPU"), 77;
    cudaMalloc(&device, bytes), cudaMalloc(&other, bytes);
    cudaMallocHost(&pinned, bytes), cudaMallocManaged(&managed, bytes);
    for (int i = 0; i < 2; i++)
        cudaStreamCreate(&blocking[i]), cudaStreamCreateWithFlags(&non_blocking[i], cudaStreamNonBlocking);
    int *more_managed, *pooled;
    cudaEvent_t event;
    cudaStream_t stream;
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaEventCreate(&event);
    who_waits([] {}, blocking);

    printf("%-72s %-8s %s\n", "who waits for a kernel in a stream that is", "blocking", "non-blocking");
    MEASURE(cudaGetLastError());
    MEASURE(cudaFree(nullptr));
    MEASURE(cudaMalloc(&p, 4 * bytes));
    MEASURE(cudaMallocHost(&p, 4 * bytes));
    MEASURE(cudaMallocManaged(&p, bytes));
    MEASURE_AFTER(cudaMalloc(&p, 64), cudaFree(p));
    MEASURE_AFTER(cudaMallocManaged(&more_managed, 64), cudaFree(more_managed));
    MEASURE_AFTER(cudaMallocAsync(&pooled, 64, 0), cudaFree(pooled));
    MEASURE_AFTER(cudaMalloc(&p, 64), cudaFreeAsync(p, 0));
    MEASURE_AFTER(cudaMallocHost(&p, 64), cudaFreeHost(p));
    MEASURE_AFTER(cudaMallocArray(&array, &format, 64, 64), cudaFreeArray(array));
    MEASURE_AFTER(cudaHostRegister(spare, bytes, 0), cudaHostUnregister(spare));
    MEASURE_AFTER(cudaStreamCreate(&stream), cudaStreamDestroy(stream));
    MEASURE(cudaEventRecord(event, 0));
    MEASURE(cudaStreamWaitEvent(0, event));
    MEASURE(cudaStreamQuery(0), cudaGetLastError());
    MEASURE(cudaStreamSynchronize(0));
    MEASURE(cudaMemset(device, 0, bytes));
    MEASURE(cudaMemset(pinned, 0, bytes));
    MEASURE(cudaMemset(managed, 0, bytes));
    MEASURE(cudaMemcpy(device, other, bytes, cudaMemcpyDefault));
    MEASURE(cudaMemcpy(device, managed, bytes, cudaMemcpyDefault));
    MEASURE(cudaMemcpy(managed, device, bytes, cudaMemcpyDefault));
    MEASURE(cudaMemcpy(device, pinned, bytes, cudaMemcpyDeviceToDevice));
    MEASURE(cudaMemcpy(device, pageable, 64, cudaMemcpyDefault));
    MEASURE(cudaMemcpy(device, pageable, bytes, cudaMemcpyDefault));
    MEASURE(cudaMemcpyPeer(device, 0, other, 0, bytes));
    MEASURE(cudaMemcpyAsync(device, pageable, 64, cudaMemcpyDefault));
    MEASURE(cudaMemcpyAsync(device, pageable, bytes, cudaMemcpyDefault));
    MEASURE(cudaMemcpyAsync(pageable, device, 64, cudaMemcpyDefault));
    MEASURE(cudaMemcpyAsync(pinned, pinned + 64, 64, cudaMemcpyHostToHost));
    MEASURE(cudaMemcpyAsync(managed, device, 64, cudaMemcpyDefault));
    MEASURE(new thrust::device_vector<int>(256, 1));
    MEASURE(new thrust::device_vector<int>(256));
    MEASURE(new thrust::device_vector<int>());
    MEASURE(thrust::fill(thrust::cuda::par, device, device + 64, 1));
    MEASURE(thrust::fill(thrust::cuda::par_nosync, device, device + 64, 1));
    printf("stale after an upload from pageable memory: %d of 200\n", stale_uploads(device, pageable, 200));
}
