// Retry loops that follow each other are no lock.
__device__ void mx(int *p, int v) {
    int o;
    do {
        o = *(volatile int *)p;
    } while (o < v && atomicCAS(p, o, v) != o);
}

__device__ void inc(int *p) {
    while (true) {
        int o = *(volatile int *)p;
        if (atomicCAS(p, o, o + 1) == o)
            break;
    }
}

__global__ void kernel(int *p, int *q, const int *x) {
    mx(p, x[threadIdx.x]);
    mx(p, x[threadIdx.x + 64]);
    inc(q);
    inc(q);
}

void run(int *s, int *q, int *c) {
    kernel<<<8, 64>>>(s, q, c);
}
