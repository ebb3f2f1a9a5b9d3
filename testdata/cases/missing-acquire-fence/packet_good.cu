// A peer stores its data and a mark in one packet. The wait for it says nothing about `scales`.
__global__ void receives(const uint2 *packets, const float *scales, float *out, unsigned mark) {
    unsigned data, seen;
    do {
        asm volatile("ld.volatile.global.v2.u32 {%0, %1}, [%2];" : "=r"(data), "=r"(seen) : "l"(packets + threadIdx.x));
    } while (seen != mark);
    out[threadIdx.x] = data * scales[threadIdx.x];
}
