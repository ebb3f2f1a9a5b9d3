// Owners that are never copied, or whose copies are safe.
#include <cuda_runtime.h>

struct Buffer {
    float *data;
    Buffer() { cudaMalloc(&data, 1024); }
    ~Buffer() { cudaFree(data); }
};

__global__ void clear(float *data) { data[threadIdx.x] = 0; }

void clear_through(const Buffer &buffer) { clear<<<1, 256>>>(buffer.data); }

void passed_by_reference() {
    Buffer buffer;
    clear_through(buffer);
    auto again = [&buffer] { clear_through(buffer); };
    again();
}

Buffer make_buffer() { return Buffer(); }

void copy_is_elided() {
    Buffer buffer = make_buffer();
    clear_through(buffer);
}

struct Deep {
    int *words;
    Deep() { cudaMalloc(&words, 64); }
    Deep(const Deep &other) {
        cudaMalloc(&words, 64);
        cudaMemcpy(words, other.words, 64, cudaMemcpyDeviceToDevice);
    }
    Deep &operator=(const Deep &other) {
        cudaMemcpy(words, other.words, 64, cudaMemcpyDeviceToDevice);
        return *this;
    }
    ~Deep() { cudaFree(words); }
};
struct HoldsDeep {
    Deep member;
};

void deep_copies() {
    HoldsDeep first;
    HoldsDeep second = first;
    first = second;
}

struct Counted {
    int *words;
    int *users;
    Counted() : users(new int(1)) { cudaMalloc(&words, 1024); }
    Counted(const Counted &other) : words(other.words), users(other.users) { ++*users; }
    ~Counted() {
        if (--*users == 0) {
            cudaFree(words);
            delete users;
        }
    }
};

__global__ void fill(Counted counted) { counted.words[threadIdx.x] = 1; }

void reference_count() {
    Counted counted;
    fill<<<1, 256>>>(counted);
}

struct Moved {
    int *words;
    Moved() { cudaMalloc(&words, 64); }
    Moved(Moved &&other) : words(other.words) { other.words = nullptr; }
    ~Moved() { cudaFree(words); }
};

void moved_not_copied() {
    Moved first;
    Moved second(static_cast<Moved &&>(first));
}

struct Borrowable {
    int *words;
    bool borrowed = false;
    Borrowable() { cudaMalloc(&words, 1024); }
    Borrowable(const Borrowable &other) : words(other.words), borrowed(true) {}
    ~Borrowable() {
        if (borrowed)
            return;
        cudaFree(words);
    }
};

__global__ void number(Borrowable buffer) { buffer.words[threadIdx.x] = threadIdx.x; }

void copy_borrows() {
    Borrowable buffer;
    number<<<1, 256>>>(buffer);
}

struct FreedExplicitly {
    int *words;
    void destroy() { cudaFree(words); }
};

__global__ void mark(FreedExplicitly handle) { handle.words[threadIdx.x] = 1; }

void no_destructor() {
    FreedExplicitly handle;
    cudaMalloc(&handle.words, 1024);
    mark<<<1, 256>>>(handle);
    handle.destroy();
}
