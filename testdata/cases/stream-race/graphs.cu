// Graphs, captured or built node by node: their work runs when they are launched, in the order of their edges.
#include <cuda_runtime.h>
#include <vector>

constexpr int count = 256;
constexpr size_t bytes = count * sizeof(int);

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void negate(int *values) { values[threadIdx.x] = -values[threadIdx.x]; }

static int *pinned_buffer() {
    int *buffer;
    cudaMallocHost(&buffer, bytes);
    return buffer;
}

static cudaStream_t make_stream() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

static void launch(cudaGraph_t graph, cudaStream_t stream) {
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, stream);
}

static cudaGraph_t finish_capture(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

static void order(cudaStream_t earlier, cudaStream_t later) {
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
}

int waits_for_the_capturing_stream() {
    int *results = pinned_buffer();
    cudaStream_t capturing = make_stream(), running = make_stream();
    cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal);
    fill<<<1, count, 0, capturing>>>(results);
    launch(finish_capture(capturing), running);
    cudaStreamSynchronize(capturing);
    return results[0]; // expect: stream-race
}

int waits_for_the_launching_stream() {
    int *results = pinned_buffer();
    cudaStream_t capturing = make_stream(), running = make_stream();
    cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal);
    fill<<<1, count, 0, capturing>>>(results);
    results[0] = 1;
    cudaGraph_t graph = finish_capture(capturing);
    launch(graph, running);
    launch(graph, running);
    cudaStreamSynchronize(running);
    return results[0];
}

cudaGraph_t branches_meet_too_late(int *values) {
    cudaStream_t origin = make_stream(), branch = make_stream();
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    order(origin, branch);
    fill<<<1, count, 0, branch>>>(values);
    negate<<<1, count, 0, origin>>>(values); // expect: stream-race
    order(branch, origin);
    return finish_capture(origin);
}

cudaGraph_t branches_meet_in_time(int *values, int *others) {
    cudaStream_t origin = make_stream(), branch = make_stream();
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(values, 0, bytes, origin);
    order(origin, branch);
    fill<<<1, count, 0, branch>>>(values);
    fill<<<1, count, 0, origin>>>(others);
    order(branch, origin);
    negate<<<1, count, 0, origin>>>(values);
    return finish_capture(origin);
}

static cudaGraphNode_t add_clearing(cudaGraph_t graph, int *values) {
    cudaMemsetParams clearing = {values, 0, 0, sizeof(int), count, 1};
    cudaGraphNode_t node;
    cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &clearing);
    return node;
}

static cudaGraphNode_t add_negation(cudaGraph_t graph, int *values, const cudaGraphNode_t *after, size_t after_count) {
    void *arguments[] = {&values};
    cudaKernelNodeParams kernel = {(void *)negate, dim3(1), dim3(count), 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, after, after_count, &kernel);
    return node;
}

void download_lacks_an_edge(int *values, int *host, cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaGraphNode_t cleared = add_clearing(graph, values), copied;
    add_negation(graph, values, &cleared, 1);
    cudaGraphAddMemcpyNode1D(&copied, graph, &cleared, 1, host, values, bytes, cudaMemcpyDefault); // expect: stream-race
    launch(graph, stream);
}

void edges_in_a_vector(int *values, int *others, int *host, cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    std::vector<cudaGraphNode_t> after;
    cudaGraphNode_t node = add_clearing(graph, others);
    after.push_back(node);
    after.push_back(add_clearing(graph, values));
    node = add_negation(graph, values, after.data(), after.size());
    after.clear();
    after.push_back(node);
    cudaGraphAddMemcpyNode1D(&node, graph, after.data(), after.size(), host, values, bytes, cudaMemcpyDefault);
    launch(graph, stream);
}

void edges_added_afterwards(int *values, cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaGraphNode_t to[] = {add_negation(graph, values, nullptr, 0)}, from[] = {add_clearing(graph, values)};
    cudaGraphAddDependencies(graph, from, to, nullptr, 1);
    launch(graph, stream);
}

void each_launch_allocates_again(cudaStream_t stream) {
    int *values;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&values, bytes, stream);
    cudaGraph_t graph = finish_capture(stream);
    for (int round = 0; round < 2; round++) {
        launch(graph, stream);
        fill<<<1, count, 0, stream>>>(values);
        cudaFreeAsync(values, stream);
    }
}
