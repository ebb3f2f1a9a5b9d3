// A kernel computes an answer and an asynchronous copy fetches it. The host looks before the copy has run.
#include "../repro.cuh"

__global__ void compute(int *answer) {
    work_for_a_while();
    *answer = 42;
}

namespace buggy {

Seen run() {
    DeviceWords answer;
    int *pinned;
    CHECK(cudaMallocHost(&pinned, sizeof(int)));
    *pinned = 0;
    compute<<<1, 1>>>(answer.words);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(pinned, answer.words, sizeof(int), cudaMemcpyDeviceToHost));
    int seen = *pinned; // expect: stream-race
    CHECK(cudaStreamSynchronize(0));
    CHECK(cudaFreeHost(pinned));
    return seen;
}

} // namespace buggy

namespace fixed {

Seen run() {
    DeviceWords answer;
    int *pinned;
    CHECK(cudaMallocHost(&pinned, sizeof(int)));
    *pinned = 0;
    compute<<<1, 1>>>(answer.words);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(pinned, answer.words, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaStreamSynchronize(0));
    int seen = *pinned;
    CHECK(cudaFreeHost(pinned));
    return seen;
}

} // namespace fixed

int main() { return demonstrate({{"answer that the host read", 42, buggy::run, fixed::run}}); }
