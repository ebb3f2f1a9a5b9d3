// A ring whose counters lie beside its slots.
struct Ring {
    volatile unsigned head, tail;
    volatile int buf[64];
};

__global__ void kernel(Ring *r, int *o, int n) {
    if (blockIdx.x == 0)
        for (int i = 0; i < n; i++) {
            while (r->head - r->tail == 64)
                ;
            r->buf[r->head % 64] = i;
            __threadfence();
            r->head = r->head + 1;
        }
    else
        for (int i = 0; i < n; i++) {
            while (r->head == r->tail)
                ;
            o[i] = r->buf[r->tail % 64];
            __threadfence();
            r->tail = r->tail + 1;
        }
}

void run(Ring *q, int *o, int n) {
    kernel<<<2, 1>>>(q, o, n);
}
