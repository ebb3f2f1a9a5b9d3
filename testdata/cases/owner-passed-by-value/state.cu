// Whether a copy is harmful depends on what the two objects hold afterwards.
#include <cuda_runtime.h>
#include <memory>
#include <utility>

struct Flagged {
    int *words = nullptr;
    bool owns = false;
    Flagged() = default;
    explicit Flagged(int count) : owns(true) { cudaMalloc(&words, count * sizeof(int)); }
    explicit Flagged(int *borrowed) : words(borrowed) {}
    ~Flagged() {
        if (owns)
            cudaFree(words);
    }
};

__global__ void fill(Flagged buffer) { buffer.words[threadIdx.x] = 1; }

void flag_is_copied_too() {
    Flagged buffer(32);
    fill<<<1, 32>>>(buffer); // expect-error: owner-passed-by-value
}

void view_is_copied(int *words) {
    Flagged view(words);
    fill<<<1, 32>>>(view);
}

void copy_is_marked_afterwards() {
    Flagged buffer(32);
    Flagged view = buffer;
    view.owns = false;
    fill<<<1, 32>>>(view);
}

void flag_is_unknown(const Flagged &buffer) {
    fill<<<1, 32>>>(buffer); // expect-note: owner-passed-by-value
}

struct Plain {
    int *words = nullptr;
    void allocate() { cudaMalloc(&words, 128); }
    void release() {
        cudaFree(words);
        words = nullptr;
    }
    ~Plain() { release(); }
};

void empty_object_is_copied(Plain &slot) { slot = Plain(); }

void pointer_is_handed_over(Plain &slot) {
    Plain fresh;
    fresh.allocate();
    slot = fresh;
    fresh.words = nullptr;
}

void original_is_released() {
    Plain first;
    first.allocate();
    Plain second = first; // expect-error: owner-passed-by-value
    first.release();
}

void swapped_through_the_library(Plain &first, Plain &second) { std::swap(first.words, second.words); }

Plain named_result_is_elided() {
    Plain result;
    result.allocate();
    return result;
}

struct Planes {
    float *planes[3];
    ~Planes() {
        for (int i = 0; i < 3; i++)
            cudaFree(planes[i]);
    }
};

void array_of_pointers(Planes &to, const Planes &from) {
    to = from; // expect-error: owner-passed-by-value
}

struct HalfMoved {
    int *words;
    HalfMoved() { cudaMalloc(&words, 128); }
    HalfMoved(HalfMoved &&other) : words(other.words) {}
    ~HalfMoved() { cudaFree(words); }
};

HalfMoved *move_leaves_the_pointer(HalfMoved &from) {
    return new HalfMoved(std::move(from)); // expect-error: owner-passed-by-value
}

struct RemembersCreator {
    int *words;
    const RemembersCreator *creator = this;
    RemembersCreator() { cudaMalloc(&words, 128); }
    ~RemembersCreator() {
        if (creator == this)
            cudaFree(words);
    }
};

void only_the_creator_frees() {
    RemembersCreator first;
    RemembersCreator second = first;
}

struct SharedCount {
    int *words;
    std::shared_ptr<int> users = std::make_shared<int>();
    SharedCount() { cudaMalloc(&words, 128); }
    ~SharedCount() {
        if (users.use_count() == 1)
            cudaFree(words);
    }
};

void counted_by_a_member() {
    SharedCount first;
    SharedCount second = first;
}

struct Assigned {
    int *words;
    Assigned &operator=(const Assigned &other) {
        if (this != &other) {
            cudaFree(words);
            words = other.words;
        }
        return *this;
    }
    ~Assigned() { cudaFree(words); }
};

void assignment_tests_for_itself(Assigned &to, const Assigned &from) {
    to = from; // expect-error: owner-passed-by-value
}
