// Two words decide one wait.
struct Q {
    int head, tail, v[64];
};

__global__ void kernel(volatile Q *q, int *o) {
    for (int i = 0; i < 10; i++) {
        while (q->head == q->tail)
            ;
        __threadfence();
        o[i] = q->v[q->head % 64];
        q->head = q->head + 1;
    }
}

void run(Q *a, int *b) {
    kernel<<<1, 1>>>(a, b);
}
