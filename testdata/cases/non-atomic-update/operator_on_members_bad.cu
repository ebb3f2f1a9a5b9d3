// One operator updates two members.
struct V {
    float x, y;
    __device__ V &operator+=(V o) {
        x += o.x; // expect: non-atomic-update
        y += o.y;
        return *this;
    }
};

__global__ void kernel(V *c, const V *p) {
    *c += p[blockIdx.x * blockDim.x + threadIdx.x];
}

void run(V *a, V *b) {
    kernel<<<8, 128>>>(a, b);
}
