__device__ inline int load_shared(int *p) {
    int value;
    asm volatile("ld.shared.b32 %0, [%1];" : "=r"(value) : "r"((unsigned)__cvta_generic_to_shared(p)));
    return value;
}

__device__ inline int peek_shared(int *p) {
    int value;
    // cusynccheck: ignore[shared-race] any value will do
    asm volatile("ld.shared.b32 %0, [%1];" : "=r"(value) : "r"((unsigned)__cvta_generic_to_shared(p)));
    return value;
}
