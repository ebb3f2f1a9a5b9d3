// One thread keeps the state of a decoder in shared memory, and the whole block follows it.
struct Decoder {
    int error, kind, length;
};

__global__ void status_is_set_while_others_test_it(const int *in, int *out) {
    __shared__ int status, cursor;
    if (threadIdx.x == 0)
        status = cursor = 0;
    __syncthreads();
    while (!status) {
        if (threadIdx.x == 0)
            status = in[cursor++] < 0; // expect: shared-race
        __syncthreads();
        out[threadIdx.x] += 1;
    }
}

__global__ void status_is_set_between_barriers(const int *in, int *out) {
    __shared__ int status, cursor;
    if (threadIdx.x == 0)
        status = cursor = 0;
    __syncthreads();
    while (!status) {
        __syncthreads();
        if (threadIdx.x == 0)
            status = in[cursor++] < 0;
        __syncthreads();
        out[threadIdx.x] += 1;
    }
}

// The arms that set the error end the work, and must not keep the search from the arm with the race.
__global__ void race_behind_checks_of_the_header(const int *header, int *out) {
    __shared__ Decoder state;
    if (threadIdx.x == 0) {
        state.error = 0;
        if (header[0] == 0x7100)
            state.error = 1;
        if (header[1] == 0x7200)
            state.error = 2;
        state.kind = header[2] & ((1 << header[4]) - 1);
        state.length = header[3];
    }
    __syncthreads();
    if (state.error)
        return;
    if (state.kind == 77) {
        if (header[5] == 0x7300) {
            out[threadIdx.x] = state.length;
            if (threadIdx.x == 0)
                state.length = 0; // expect: shared-race
        }
    }
}

// A rising sequence passes the rank in one place.
__global__ void one_thread_finds_the_crossing(const int *sums, int rank, int *out) {
    __shared__ int found;
    int below = threadIdx.x ? sums[threadIdx.x - 1] : 0;
    if (below <= rank && rank < sums[threadIdx.x])
        found = threadIdx.x; // allow-note: shared-race
    __syncthreads();
    out[threadIdx.x] = found;
}

__global__ void every_thread_in_a_range_writes(const int *keys, int *out) {
    __shared__ int found;
    if (0 <= keys[threadIdx.x] && keys[threadIdx.x] < 1000)
        found = threadIdx.x; // expect: shared-race
    __syncthreads();
    out[threadIdx.x] = found;
}
