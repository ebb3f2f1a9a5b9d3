// Two paths take one lock, and only one of them fences after it.
__global__ void deposit_or_withdraw(int *lock, int *balance) {
    if (blockIdx.x % 2) {
        while (atomicExch(lock, 1)) {}
        __threadfence();
        *balance += 10;
        __threadfence();
        atomicExch(lock, 0);
    } else {
        while (atomicExch(lock, 1)) {}
        *balance -= 3; // expect-warning: missing-acquire-fence
        __threadfence();
        atomicExch(lock, 0);
    }
}

void run(int *lock, int *balance) { deposit_or_withdraw<<<16, 1>>>(lock, balance); }
