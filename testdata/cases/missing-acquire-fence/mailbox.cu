// The other side is out of sight. A wait for room in a mailbox brings no data; a wait for a flag does.
__global__ void posts_a_sum(volatile int *mailbox, const int *in, int *out) {
    int sum = in[0] + in[1];
    while (*mailbox != -1) {
    }
    *mailbox = sum;
    out[0] = in[2];
}

__global__ void clears_the_flag(volatile int *ready, const int *data, int *out) {
    while (!*ready) {
    }
    *ready = 0;
    out[0] = data[0]; // expect-warning: missing-acquire-fence
}
