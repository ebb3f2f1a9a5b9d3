// An array of flags is read again and again.
__global__ void kernel(volatile int *done, int n, int *o) {
    bool all;
    do {
        all = true;
        for (int i = 0; i < n; i++)
            if (!done[i])
                all = false;
    } while (!all);
    *o = 1;
}

void run(int *d, int *o) {
    kernel<<<1, 1>>>(d, 8, o);
}
