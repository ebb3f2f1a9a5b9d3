// Each block waits only for earlier ones, which have started before it.
__global__ void prefix_of_blocks(const int *totals, int *prefixes, volatile unsigned long long *states) {
    const unsigned long long own = 1ull << 32, inclusive = 2ull << 32;
    int total = totals[blockIdx.x], prefix = 0;
    states[blockIdx.x] = (blockIdx.x ? own : inclusive) | total;
    for (int earlier = blockIdx.x - 1; earlier >= 0; earlier--) {
        unsigned long long state;
        do
            state = states[earlier];
        while (state < own);
        prefix += (int)state;
        if (state >= inclusive)
            break;
    }
    states[blockIdx.x] = inclusive | (prefix + total);
    prefixes[blockIdx.x] = prefix;
}

void launch(const int *totals, int *prefixes, unsigned long long *states, int blocks) {
    prefix_of_blocks<<<blocks, 1>>>(totals, prefixes, states);
}
