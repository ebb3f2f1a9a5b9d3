// A grid of unknown size has no more blocks than the member array that it indexes has elements.
struct Tables {
    int first[64], second[64];
};
__device__ Tables tables;

__global__ void fills_its_own_entries(const int *in) {
    tables.first[blockIdx.x] = in[blockIdx.x];
    tables.second[blockIdx.x] = in[blockIdx.x] + 1;
}

__global__ void reads_its_neighbour(const int *in) {
    tables.first[blockIdx.x] = in[blockIdx.x];
    tables.second[blockIdx.x] = tables.first[blockIdx.x ^ 1]; // expect-warning: global-race
}

void run(const int *in, int count) {
    fills_its_own_entries<<<count, 1>>>(in);
    reads_its_neighbour<<<count, 1>>>(in);
}
