// One warp hands the other its work in a vector, and both must then meet as often as it says.
template <int Extra> __global__ void meets_for_each_row(const int *lengths) {
    __shared__ int4 work;
    if (threadIdx.x < 32) {
        int length = lengths[blockIdx.x] & 3;
        if (threadIdx.x == 0)
            work = make_int4(blockIdx.x, length, 0, 0);
        asm volatile("bar.arrive 1, 64;");
        for (int i = 0; i < length; i++)
            asm volatile("bar.sync 2, 64;");
    } else {
        asm volatile("bar.sync 1, 64;");
        int4 mine = work;
        for (int i = 0; i < mine.y; i++)
            asm volatile("bar.sync 2, 64;");
        for (int i = 0; i < Extra * work.y; i++)
            asm volatile("bar.sync 3, 64;"); // expect: barrier-deadlock
    }
}

void launch(const int *lengths) {
    meets_for_each_row<0><<<4, 64>>>(lengths);
    meets_for_each_row<1><<<4, 64>>>(lengths);
}
