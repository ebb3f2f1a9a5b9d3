// Races that only particular inputs or rounds show, and correct kernels that only impossible inputs would break.

__global__ void two_arguments(int *row, int width, int depth) {
    __shared__ int line[128];
    if (width == 24 && depth * 2 == 6) {
        line[threadIdx.x] = row[threadIdx.x];
        row[threadIdx.x] = line[threadIdx.x ^ 64]; // expect-warning: shared-race
    }
}

__global__ void late_round(float *state) {
    __shared__ float peer[128];
    float own = state[threadIdx.x];
    for (int step = 0; step < 500; step++)
        if (step == 313) {
            peer[threadIdx.x] = own;
            own += peer[threadIdx.x ^ 32]; // expect-warning: shared-race
        }
    state[threadIdx.x] = own;
}

__global__ void warp_syncs_are_no_barrier(int *out) {
    __shared__ int seen[128];
    seen[threadIdx.x] = out[threadIdx.x];
    for (int i = 0; i < 100; i++)
        __syncwarp();
    out[threadIdx.x] = seen[threadIdx.x ^ 32]; // expect-warning: shared-race
}

__global__ void behind_an_assertion(int *out, int bytes) {
    __shared__ int part[128];
    if (threadIdx.x == 0 && !(bytes % 48 == 0 && bytes / 48 + 3 < 9))
        __trap();
    part[threadIdx.x] = bytes;
    out[threadIdx.x] = part[threadIdx.x ^ 32]; // expect-warning: shared-race
}

__global__ void ring_after_a_long_loop(int *out, int rounds) {
    __shared__ int ring[3][128];
    int stage = 0;
    for (int round = 0; round < rounds; round++)
        stage = (stage + 1) % 3;
    ring[stage][threadIdx.x] = rounds;
    out[threadIdx.x] = ring[stage][threadIdx.x ^ 32]; // expect-warning: shared-race
}

__global__ void one_mode_at_a_time(const int *mode, int *out) {
    __shared__ int cells[128];
    if (mode[0] == 410)
        cells[threadIdx.x] = out[threadIdx.x];
    if (mode[0] == 520)
        out[threadIdx.x] = cells[threadIdx.x ^ 32];
}

// Only the 100,000th ticket gets in, and no run draws that many.
__global__ void rare_ticket(int *tickets, int *out) {
    __shared__ int winner;
    if (atomicAdd(tickets, 1) == 99999)
        winner = threadIdx.x; // allow-note: shared-race
    out[threadIdx.x] = winner; // known-miss: shared-race
}

void run(int *a, float *f, int *b, int n, int m) {
    two_arguments<<<1, 128>>>(a, n, m);
    late_round<<<1, 128>>>(f);
    warp_syncs_are_no_barrier<<<1, 128>>>(a);
    behind_an_assertion<<<1, 128>>>(a, n);
    ring_after_a_long_loop<<<1, 128>>>(a, n);
    one_mode_at_a_time<<<1, 128>>>(b, a);
    rare_ticket<<<1, 64>>>(b, a);
}
