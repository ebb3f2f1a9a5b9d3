// The second thread to reach a node goes on.
struct N {
    int parent, l, r;
    float box;
};

__global__ void kernel(N *n, int *visits, int leaves) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= leaves)
        return;
    int c = n[i].parent;
    while (c >= 0) {
        if (atomicAdd(&visits[c], 1) == 0) // expect: missing-release-fence
            return;
        n[c].box = fmaxf(n[n[c].l].box, n[n[c].r].box);
        c = n[c].parent;
    }
}

void run(N *a, int *b, int n) {
    kernel<<<(n + 63) / 64, 64>>>(a, b, n);
}
