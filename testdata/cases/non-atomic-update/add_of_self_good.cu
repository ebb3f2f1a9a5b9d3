// The result of an atomic is stored over it.
__global__ void kernel(int *p) {
    atomicAdd(p, 1);
}

void run(int *a) {
    kernel<<<8, 128>>>(a);
}
