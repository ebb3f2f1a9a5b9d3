// A swap whose failure is ignored.
__global__ void kernel(int *p) {
    int old = *p;
    atomicCAS(p, old, old * 3 + 1); // expect: non-atomic-update
}

void run(int *x) {
    kernel<<<8, 128>>>(x);
}
