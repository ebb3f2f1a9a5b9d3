// The primitives in which the host side of the modelled libraries is written, beside the runtime's own calls. None has
// a body: each is a row in the model's table (analyzer/model/knowledge/host_api_rows.c).
#pragma once
#pragma clang system_header

// Queues a piece of work. The two calls below say what the latest piece uses: from the address on, for that many bytes
// or, with 0, to an end that is not known. `if_on_device` is for work that the host does itself, at once, where the
// buffer is the host's.
__CSC_ANY void __csc_work(cudaStream_t stream);
__CSC_ANY void __csc_work_reads(const volatile void *address, size_t bytes = 0, bool if_on_device = false);
__CSC_ANY void __csc_work_writes(const volatile void *address, size_t bytes = 0, bool if_on_device = false);
// cudaStreamSynchronize, for code that the device may run too.
__CSC_ANY void __csc_work_wait(cudaStream_t stream);
// Uses by the host itself.
__CSC_ANY void __csc_host_reads(const volatile void *address);
__CSC_ANY void __csc_host_writes(const volatile void *address);

// PyTorch's current stream. At first it is whichever the caller chose for that device; -1 may be any device.
cudaStream_t __csc_current_stream(int device = -1);
void __csc_set_current_stream(cudaStream_t stream);
// PyTorch's allocator. What is released goes to the next tensor of the stream that it was allocated for, unless it is
// kept. The new tensor is on the device of the one that it is `beside`, if that is given.
void *__csc_cache_allocate(cudaStream_t stream, const void *beside);
void *__csc_pinned_allocate();
void __csc_cache_release(const void *address);
void __csc_cache_keep(const void *address);
// If the buffer came from the caller, the caller's current stream may still be writing it.
void __csc_from_caller(const void *address);

// Runs each element of a pack in turn.
#define __CSC_FOR_PACK(...) { int __done[] = {0, ((__VA_ARGS__), 0)...}; }

namespace __csc_host {

// The buffer behind an argument of an algorithm, or null. Iterators add their own cases.
template <class T> struct __buffer {
    static __CSC_ANY const volatile void *__of(const T &) { return nullptr; }
};
template <class T> struct __buffer<T *> {
    static __CSC_ANY const volatile void *__of(T *pointer) { return (const volatile void *)pointer; }
};
template <class T> struct __buffer<const T> : __buffer<T> {};
template <class T, size_t Count> struct __buffer<T[Count]> : __buffer<T *> {};
template <class T, size_t Count> struct __buffer<const T[Count]> : __buffer<const T *> {};

// The lowest bits of the masks say whether this argument is read or written, and are then shifted out.
template <class T> __CSC_ANY void __use(unsigned &reads, unsigned &writes, bool is_on_host, const T &argument) {
    if (writes & 1)
        is_on_host ? __csc_host_writes(__buffer<T>::__of(argument)) : __csc_work_writes(__buffer<T>::__of(argument));
    else if (reads & 1)
        is_on_host ? __csc_host_reads(__buffer<T>::__of(argument)) : __csc_work_reads(__buffer<T>::__of(argument));
    reads >>= 1, writes >>= 1;
}

} // namespace __csc_host
