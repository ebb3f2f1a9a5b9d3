// A barrier mends the race on `carry`. None can mend the one on `edge`, so it is a finding of its own.
__global__ void marks_and_carries(const int *in, int *out) {
    __shared__ int carry, edge;
    int before = threadIdx.x == 0 ? carry : 0;
    if (in[threadIdx.x])
        edge = threadIdx.x; // expect: shared-race
    if (threadIdx.x == 127)
        carry = in[0]; // expect: shared-race
    __syncthreads();
    out[threadIdx.x] = before + edge;
}

void launch(const int *in, int *out) {
    marks_and_carries<<<1, 128>>>(in, out);
}
