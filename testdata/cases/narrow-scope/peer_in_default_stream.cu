// Two kernels in stream 0 run side by side when that is the stream 0 of two devices.
__global__ void post(int *letter, volatile int *is_posted) {
    *letter = 7;
    __threadfence(); // expect: narrow-scope
    *is_posted = 1;
}

__global__ void collect(const int *letter, volatile int *is_posted, int *out) {
    while (!*is_posted) {}
    __threadfence_system();
    *out = *letter;
}

void run(int *letter, int *is_posted, int *out) {
    cudaSetDevice(0);
    post<<<1, 1>>>(letter, is_posted);
    cudaSetDevice(1);
    collect<<<1, 1>>>(letter, is_posted, out);
}
