// Loops through loaded pointers that wait for nobody.
struct G {
    int *off, *adj, *mark;
};

__global__ void kernel(G *g, int *o, int *pos) {
    int v = blockIdx.x * blockDim.x + threadIdx.x, s = 0;
    for (int e = g->off[v]; e < g->off[v + 1]; e++)
        s += g->adj[e];
    while (g->adj[pos[v]] < s)
        pos[v]++;
    while (g->mark[v] > 0) {
        g->mark[v]--;
        s++;
    }
    o[v] = s;
}
