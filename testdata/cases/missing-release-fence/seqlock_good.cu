// The reader of a sequence lock tries again.
struct S {
    volatile unsigned seq;
    volatile float a, b;
};

__global__ void kernel(S *s, float *o) {
    if (blockIdx.x == 0) {
        s->seq = 1;
        __threadfence();
        s->a = 1;
        s->b = 2;
        __threadfence();
        s->seq = 2;
    } else {
        unsigned q;
        float a, b;
        do {
            q = s->seq;
            __threadfence();
            a = s->a;
            b = s->b;
            __threadfence();
        } while ((q & 1) || q != s->seq);
        *o = a + b;
    }
}

void run(S *a, float *c) {
    kernel<<<2, 1>>>(a, c);
}
