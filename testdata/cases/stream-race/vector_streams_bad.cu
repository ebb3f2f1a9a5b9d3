// Streams are created in a loop over a range.
#include <vector>

__global__ void kernel(float *tmp, float *o) {
    tmp[threadIdx.x] = o[threadIdx.x];
    o[threadIdx.x] = tmp[threadIdx.x] + 1;
}

int main() {
    std::vector<cudaStream_t> s(4);
    for (auto &x : s)
        cudaStreamCreate(&x);
    float *t, *o;
    cudaMalloc(&t, 4096);
    cudaMalloc(&o, 4096);
    for (int i = 0; i < 4; i++)
        kernel<<<1, 256, 0, s[i]>>>(t, o + i * 256); // expect: stream-race
    cudaDeviceSynchronize();
}
