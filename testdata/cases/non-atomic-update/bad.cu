// Read-modify-writes of one global word that another thread can come between.
#include <cuda/atomic>

__device__ unsigned visits;

__global__ void increment_of_a_device_variable() {
    visits++; // expect: non-atomic-update
}

__global__ void load_then_store(int *word) {
    cuda::atomic_ref<int, cuda::thread_scope_device> total(*word);
    total.store(total.load() + 1); // expect: non-atomic-update
}

__global__ void exchange_of_an_atomic_read(int *word) {
    int old = atomicAdd(word, 0);
    atomicExch(word, old * 3 + 1); // expect: non-atomic-update
}

struct Account {
    float balance;
    __device__ void operator+=(float amount) { balance += amount; } // expect: non-atomic-update
};

__global__ void through_an_operator(Account *account, const float *amounts) {
    *account += amounts[blockIdx.x * blockDim.x + threadIdx.x];
}

__global__ void one_leader_per_block(volatile int *total) {
    if (threadIdx.x == 0) {
        int before = *total;
        *total = before + blockIdx.x; // expect: non-atomic-update
    }
}

#define SET_BIT(words, bit) ((words)[(bit) / 32] |= 1u << (bit) % 32)

__global__ void neighbours_share_a_word(unsigned *bitmap) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    SET_BIT(bitmap, i); // expect: non-atomic-update
}

__global__ void column_sums_in_lambda(const float *matrix, float *sums) {
    auto add = [](float &sum, float value) { sum = sum + value; }; // expect: non-atomic-update
    add(sums[threadIdx.x], matrix[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void exchange_in_assembly(int *word) {
    int next = *word + 1, old;
    asm volatile("atom.exch.b32 %0, [%1], %2;" : "=r"(old) : "l"(word), "r"(next)); // expect: non-atomic-update
}

template <typename Value> __global__ void never_instantiated(const Value *values, Value *sum, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum[0] += values[i]; // expect: non-atomic-update
}

__global__ void index_may_be_unique(const int *target, float *sums) {
    sums[target[blockIdx.x * blockDim.x + threadIdx.x]] += 1.f; // expect-note: non-atomic-update
}

void launch(int *word, unsigned *bitmap, Account *account, const float *values, float *sums) {
    increment_of_a_device_variable<<<8, 64>>>();
    load_then_store<<<8, 64>>>(word);
    exchange_of_an_atomic_read<<<8, 64>>>(word);
    through_an_operator<<<8, 64>>>(account, values);
    one_leader_per_block<<<8, 64>>>(word);
    neighbours_share_a_word<<<8, 64>>>(bitmap);
    column_sums_in_lambda<<<8, 64>>>(values, sums);
    exchange_in_assembly<<<8, 64>>>(word);
    index_may_be_unique<<<8, 64>>>(word, sums);
}
