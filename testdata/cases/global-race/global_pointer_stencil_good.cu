// The pointer to the array is loaded anew at each use.
struct Grid {
    float *u;
    int n;
};

__global__ void kernel(Grid *g) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    g->u[i] = g->u[i] * 2;
}

void run(Grid *g) {
    kernel<<<8, 64>>>(g);
}
