// Tensor copies, whose size only the host knows.
#define SHARED(p) "r"((unsigned)__cvta_generic_to_shared(p))

__device__ void fetch(void *to, const void *map, unsigned long long *landed) {
    asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0}], [%2];"
                 ::SHARED(to), "l"(map), SHARED(landed));
}

__device__ void begin(unsigned long long *landed, int bytes) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::SHARED(landed));
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::SHARED(landed), "r"(bytes));
}

// The barrier expects 256 bytes, so the box covers the first half of the buffer and no more.
__global__ void reads_the_end_of_the_box(const void *map, int *out) {
    __shared__ __align__(128) int buffer[128];
    __shared__ unsigned long long landed;
    if (threadIdx.x == 0)
        begin(&landed, 256), fetch(buffer, map, &landed);
    __syncthreads();
    out[threadIdx.x] = buffer[63]; // expect-warning: async-copy-wait
}

__global__ void reads_beyond_the_box(const void *map, int *out) {
    __shared__ __align__(128) int buffer[128];
    __shared__ unsigned long long landed;
    if (threadIdx.x == 0)
        buffer[64] = 5, begin(&landed, 256), fetch(buffer, map, &landed);
    __syncthreads();
    out[threadIdx.x] = buffer[64];
}

void run(const void *map, int *out) {
    reads_the_end_of_the_box<<<1, 64>>>(map, out);
    reads_beyond_the_box<<<1, 64>>>(map, out);
}
