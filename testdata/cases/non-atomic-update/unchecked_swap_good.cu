// A swap whose failure is ignored.
__global__ void kernel(int *p) {
    int old = *p;
    for (int seen; (seen = atomicCAS(p, old, old * 3 + 1)) != old;)
        old = seen;
}

void run(int *x) {
    kernel<<<8, 128>>>(x);
}
