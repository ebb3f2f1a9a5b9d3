// Correct code that includes nothing, and uses what nvcc declares by itself.
__managed__ int total;
__constant__ float weights[4];

__global__ void __launch_bounds__(64, 2) mathematics(float *out, const __grid_constant__ float4 in, double wide) {
    int exponent;
    float x = sqrtf(in.x) + std::exp(in.y) + pow(in.z, 2) + rsqrt(wide) + __expf(in.w) + frexpf(in.x, &exponent);
    x += min(exponent, 2u) + max(in.x, wide) + abs(in.y) + isnan(in.z) + __float2int_rn(in.w) + weights[exponent & 3];
    x += __popc(__brev(__byte_perm(1, 2, 3))) + __dp4a(1, 2, 3) + __vsub4(1, 2) + __int_as_float(warpSize);
    assert(x == x);
    if (x < 0)
        printf("%f\n", x);
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__global__ void atomics(unsigned *word, unsigned long long *wide, double *real) {
    atomicInc(word, 9);
    atomicMax_system(wide, 1ull);
    atomicAdd(real, 1);
    atomicAdd(&total, __syncthreads_count(threadIdx.x & 1));
    __nv_atomic_fetch_add(word, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

__global__ void warps(int *out, const int *in, cudaTextureObject_t image) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    int value = __ldg(in + thread) + tex2D<uchar4>(image, 0.f, 1.f).x;
    value += __shfl_xor_sync(~0u, value, 1) + __reduce_add_sync(~0u, value) + __match_any_sync(~0u, value);
    __stcg(out + thread, value + __ballot_sync(~0u, value));
}

int main() {
    float *out;
    cudaStream_t stream;
    cudaMalloc(&out, 256);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMemcpyToSymbol(weights, out, 16, 0, cudaMemcpyDeviceToDevice);
    cudaFuncSetAttribute(mathematics, cudaFuncAttributeMaxDynamicSharedMemorySize, 0);
    cudaDeviceSynchronize();
    mathematics<<<1, dim3(64), 0, stream>>>(out, make_float4(1, 2, 3, 4), max(1, 2));
    return cudaStreamSynchronize(stream) != cudaSuccess;
}
