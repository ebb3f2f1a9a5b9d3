// Blocks that collide though they are no neighbours, and locks and flags that are the wrong ones.

__global__ void three_rows_back(int *rows) {
    rows[blockIdx.x * 64 + threadIdx.x] = threadIdx.x;
    if (blockIdx.x >= 3 && threadIdx.x == 0)
        rows[(blockIdx.x - 3) * 64 + 9] = -1; // expect-warning: global-race
}

__global__ void one_chosen_block(int *cells, int *out) {
    if (blockIdx.x == 77)
        cells[0] = threadIdx.x; // expect-warning: global-race
}

__global__ void listens_to_one_of_two(int *parts, volatile int *done, int *total) {
    if (blockIdx.x == 2) {
        while (!done[0]) {}
        __threadfence();
        *total = parts[0] * parts[1]; // expect-warning: global-race
        return;
    }
    parts[blockIdx.x] = 3 + blockIdx.x;
    __threadfence();
    done[blockIdx.x] = 1;
}

__global__ void a_lock_each(int *locks, int *latest) {
    if (threadIdx.x % 32)
        return;
    while (atomicExch(&locks[threadIdx.x / 32], 1)) {}
    __threadfence();
    *latest = threadIdx.x; // expect-warning: global-race
    __threadfence();
    atomicExch(&locks[threadIdx.x / 32], 0);
}

__global__ void scatter(const int *slots, int *out) {
    out[slots[threadIdx.x]] = threadIdx.x; // expect-note: global-race
}

void run(int *a, int *b, int *c) {
    three_rows_back<<<12, 64>>>(a);
    one_chosen_block<<<500, 64>>>(a, b);
    listens_to_one_of_two<<<3, 1>>>(a, b, c);
    a_lock_each<<<1, 128>>>(a, b);
    scatter<<<1, 64>>>(a, b);
}
