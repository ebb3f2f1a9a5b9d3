// Shallow copies of classes that free device memory. Each class is copied once.
#include <cuda_runtime.h>

struct FreedByHelper {
    float *data;
    FreedByHelper() { cudaMalloc(&data, 1024); }
    void release() { cudaFree(data); }
    ~FreedByHelper() { release(); }
};

__global__ void clear(FreedByHelper buffer) { buffer.data[threadIdx.x] = 0; }

void kernel_argument() {
    FreedByHelper buffer;
    clear<<<1, 256>>>(buffer); // expect-error: owner-passed-by-value
}

struct Storage {
    int *words;
    Storage() { cudaMalloc(&words, 1024); }
    ~Storage() { cudaFree(words); }
};
struct Table {
    int rows;
    Storage storage;
};

__global__ void fill(Table table) { table.storage.words[threadIdx.x] = table.rows; }

void owner_in_a_member() {
    Table table;
    table.rows = 4;
    fill<<<1, 256>>>(table); // expect-error: owner-passed-by-value
}

struct Base {
    void *memory;
    Base() { cudaMalloc(&memory, 64); }
    ~Base() { cudaFree(memory); }
};
struct Derived : Base {
    int tag = 0;
};

void owner_in_a_base() {
    Derived first;
    Derived second = first; // expect-error: owner-passed-by-value
    second.tag = 1;
}

#define CHECKED(call) do { if ((call) != cudaSuccess) failures++; } while (0)
int failures;

struct FreedInMacro {
    char *bytes;
    FreedInMacro() { CHECKED(cudaMalloc(&bytes, 64)); }
    ~FreedInMacro() { CHECKED(cudaFree(bytes)); }
};

void zero(FreedInMacro buffer) { cudaMemset(buffer.bytes, 0, 64); }

void host_function_argument() {
    FreedInMacro buffer;
    zero(buffer); // expect-error: owner-passed-by-value
}

struct Captured {
    char *bytes;
    Captured() { cudaMalloc(&bytes, 64); }
    ~Captured() { cudaFree(bytes); }
};

void lambda_capture() {
    Captured buffer;
    auto wipe = [buffer] { cudaMemset(buffer.bytes, 0, 64); }; // expect-error: owner-passed-by-value
    wipe();
}

struct CopiedByHand {
    int *words;
    CopiedByHand() { cudaMalloc(&words, 64); }
    CopiedByHand(const CopiedByHand &other) : words(other.words) {}
    ~CopiedByHand() { cudaFree(words); }
};

void written_copy_is_shallow() {
    CopiedByHand first;
    CopiedByHand second(first); // expect-error: owner-passed-by-value
}

template <typename Item> struct Pool {
    Item *items;
    Pool() { cudaMallocManaged(&items, 8 * sizeof(Item)); }
    Pool(const Pool &) = default;
    ~Pool() { cudaFree(items); }
};

Pool<double> returned_from_a_reference(const Pool<double> &pool) {
    return pool; // expect-error: owner-passed-by-value
}

struct Slot {
    int *word;
    Slot() { cudaMalloc(&word, 4); }
    ~Slot() { cudaFree(word); }
};

void assigned_from_a_temporary(Slot &slot) {
    slot = Slot(); // expect-error: owner-passed-by-value
}
