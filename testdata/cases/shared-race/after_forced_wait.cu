// No run draws this ticket. The read comes after the forced arm, and still rests on it.
__global__ void skips_its_wait(int *tickets, int *out) {
    __shared__ int tile[32];
    if (threadIdx.x < 32) {
        tile[threadIdx.x] = 1;
        asm volatile("bar.arrive 1, 64;");
    } else {
        if (__any_sync(0xffffffff, atomicAdd(tickets, 1) == 100000) && atomicAdd(tickets, 1) > 100000)
            out[threadIdx.x] = 0;
        else
            asm volatile("bar.sync 1, 64;");
        out[threadIdx.x] += tile[threadIdx.x - 32]; // expect-note: shared-race
    }
}

void launch(int *tickets, int *out) {
    skips_its_wait<<<1, 64>>>(tickets, out);
}
