// A buffer that frees itself is handed to a kernel. The argument's destructor frees it, and then the owner's does.
#include "../repro.cuh"

struct Buffer {
    int *words;
    Seen *frees; // counts the calls of cudaFree, and keeps their error

    explicit Buffer(Seen *record) : frees(record) { CHECK(cudaMalloc(&words, 32 * sizeof(int))); }
    ~Buffer() {
        cudaError_t status = cudaFree(words);
        frees->value++;
        if (status != cudaSuccess)
            frees->error = status;
    }
};

namespace buggy {

__global__ void fill(Buffer buffer) { buffer.words[threadIdx.x] = 1; }

Seen run() {
    Seen frees;
    {
        Buffer buffer(&frees);
        fill<<<1, 32>>>(buffer); // expect: owner-passed-by-value
        CHECK(cudaGetLastError());
    }
    return frees;
}

} // namespace buggy

namespace fixed {

__global__ void fill(int *words) { words[threadIdx.x] = 1; }

Seen run() {
    Seen frees;
    {
        Buffer buffer(&frees);
        fill<<<1, 32>>>(buffer.words);
        CHECK(cudaGetLastError());
    }
    return frees;
}

} // namespace fixed

int main() { return demonstrate({{"times the buffer was freed", 1, buggy::run, fixed::run}}); }
