// An mbarrier that is carved from the buffer whose copies it counts.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/ptx>

#include "../hopper.cuh"

extern __shared__ char buffer[];

__global__ void lies_among_the_scales(const char *in, char *out, int row_bytes) {
    uint64_t *full = (uint64_t *)(buffer + row_bytes);
    set_up(full, 1);
    arrive_expecting(full, row_bytes + 16);
    fetch(buffer, in, row_bytes + 16, full); // expect-warning: barrier-deadlock
    await(full, 0);
    out[0] = buffer[0];
}

__global__ void lies_behind_the_scales(const char *in, char *out, int row_bytes) {
    uint64_t *full = (uint64_t *)(buffer + row_bytes + 16);
    set_up(full, 1);
    arrive_expecting(full, row_bytes + 16);
    fetch(buffer, in, row_bytes + 16, full);
    await(full, 0);
    out[0] = buffer[0];
}

__global__ void trusts_its_caller_with_the_size(const char *in, char *out, int bytes) {
    uint64_t *full = (uint64_t *)(buffer + 64);
    set_up(full, 1);
    arrive_expecting(full, bytes);
    fetch(buffer, in, bytes, full);
    await(full, 0);
    out[0] = buffer[0];
}
