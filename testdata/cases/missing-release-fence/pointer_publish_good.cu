// The flag is a pointer to the data.
struct Node {
    int v;
    Node *next;
};

__global__ void kernel(Node *pool, Node *volatile *slot, int *o) {
    if (blockIdx.x == 0) {
        pool->v = 7;
        __threadfence();
        *slot = pool;
    } else {
        Node *p;
        while ((p = *slot) == nullptr)
            ;
        __threadfence();
        *o = p->v;
    }
}

void run(Node *p, Node **s, int *o) {
    kernel<<<2, 1>>>(p, s, o);
}
