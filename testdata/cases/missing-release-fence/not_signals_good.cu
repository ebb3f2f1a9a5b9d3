// Writes that look like signals and are none, and a release that a later write carries on.
#include <cuda/atomic>

typedef cuda::atomic_ref<int, cuda::thread_scope_device> Word;

__global__ void two_steps_on_one_flag(int *steps, int *value, int *seen) {
    if (blockIdx.x) {
        while (Word(*steps).load(cuda::memory_order_acquire) < 2) {}
        *seen = *value;
        return;
    }
    *value = 9;
    Word(*steps).fetch_add(1, cuda::memory_order_release);
    Word(*steps).fetch_add(1, cuda::memory_order_relaxed);
}

__global__ void mailbox_in_one_buffer(int *box, int *got, int slot) {
    if (blockIdx.x) {
        while (!Word(box[0]).load(cuda::memory_order_acquire)) {}
        *got = box[16 + slot] + box[32 + slot];
        return;
    }
    box[16 + slot] = 1;
    box[32 + slot] = 2;
    Word(box[0]).store(1, cuda::memory_order_release);
}

__global__ void may_be_cancelled(int *go, int *cancel, const int *work, int *result) {
    while (!Word(*go).load(cuda::memory_order_acquire))
        if (Word(*cancel).load(cuda::memory_order_relaxed))
            break;
    *result = *work;
}

void run(int *a, int *b, int *c, int *d, int slot) {
    two_steps_on_one_flag<<<2, 1>>>(a, b, c);
    mailbox_in_one_buffer<<<2, 1>>>(a, b, slot);
    may_be_cancelled<<<1, 1>>>(a, b, c, d);
}
