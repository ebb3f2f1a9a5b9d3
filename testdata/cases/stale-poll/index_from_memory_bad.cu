// The index of the flag comes from memory.
__global__ void kernel(const int *dep, int *done, const int *ptr) {
    int r = blockIdx.x;
    for (int j = ptr[r]; j < ptr[r + 1]; j++)
        while (!done[dep[j]]) // expect: stale-poll
            ;
    atomicExch(&done[r], 1);
}

void run(int *a, int *b, int *c, int n) {
    kernel<<<n, 1>>>(a, b, c);
}
