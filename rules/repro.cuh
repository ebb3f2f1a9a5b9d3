// The harness of the rules' GPU programs. It runs a buggy trial and its fixed twin, and prints what each saw as
// `key: value` lines, which `cusynccheck repro` reads. Only child processes touch the GPU, so a kernel that faults
// spoils nothing else.
#pragma once

#include <cuda_runtime.h>
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// The exit statuses.
enum Outcome { OBSERVED = 0, FIX_FAILED = 1, BROKEN = 2, NOT_OBSERVED = 3, NO_GPU = 77 };

constexpr int runs = 20;

#define CHECK(call) check_status((call), #call)

inline void check_status(cudaError_t status, const char *call) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
        exit(BROKEN);
    }
}

// Bounds a wait to about a fifth of a second, so that a deadlock shows as threads that give up.
struct Deadline {
    long long end;
    __device__ Deadline() { end = clock64() + 400000000; }
    __device__ bool passed() const { return clock64() > end; }
};

// Stands for about half a millisecond of work.
__device__ inline void work_for_a_while() {
    long long end = clock64() + 1000000;
    while (clock64() < end) {}
}

// Zeroed device memory.
struct DeviceWords {
    int *words;

    explicit DeviceWords(size_t count = 1) {
        CHECK(cudaMalloc(&words, count * sizeof(int)));
        CHECK(cudaMemset(words, 0, count * sizeof(int)));
    }
    DeviceWords(const DeviceWords &) = delete;
    DeviceWords &operator=(const DeviceWords &) = delete;
    ~DeviceWords() { CHECK(cudaFree(words)); }

    // The first word, once the kernels launched so far have succeeded.
    int result() const {
        int value = 0;
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&value, words, sizeof value, cudaMemcpyDeviceToHost));
        return value;
    }
};

// What one run saw. A run that ends with an error is the last of its process.
struct Seen {
    int value;
    cudaError_t error;
    Seen(int seen = 0, cudaError_t status = cudaSuccess) : value(seen), error(status) {}
};

struct Demonstration {
    const char *measure;
    int expected;
    Seen (*buggy)();
    Seen (*fixed)();
};

// Ends the program with the child's status unless that is 0.
template <typename Work> void run_in_child(Work work) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        work();
        exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) {
        fprintf(stderr, "a trial could not start, or was killed\n");
        exit(BROKEN);
    }
    if (WEXITSTATUS(status) != 0)
        exit(WEXITSTATUS(status));
}

inline void print_device(int least_architecture) {
    int devices = 0, version = 0;
    cudaError_t status = cudaGetDeviceCount(&devices);
    if (status != cudaSuccess || devices == 0) {
        printf("no GPU: %s\n", cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
        exit(NO_GPU);
    }
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    CHECK(cudaRuntimeGetVersion(&version));
    printf("device: %s (sm_%d%d), CUDA %d.%d\n", device.name, device.major, device.minor, version / 1000,
           version % 1000 / 10);
    if (device.major * 10 + device.minor < least_architecture) {
        printf("outcome: needs sm_%d\n", least_architecture);
        exit(NOT_OBSERVED);
    }
}

// The runs of one trial, in memory that the child processes share.
struct Tally {
    int finished, wrong;
    char first_wrong[80];

    // Called in a child: even cudaGetErrorName starts the runtime, which a process that forks must not do.
    void add(Seen seen, int expected) {
        bool failed = seen.error != cudaSuccess;
        finished++;
        if ((seen.value != expected || failed) && wrong++ == 0)
            snprintf(first_wrong, sizeof first_wrong, "%d%s%s", seen.value, failed ? ", " : "",
                     failed ? cudaGetErrorName(seen.error) : "");
    }
};

// Prints what the first wrong run saw, or else the expected value, and returns the number of wrong runs.
inline int count_wrong_runs(const char *twin, Seen (*trial)(), int expected) {
    void *memory = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        perror("mmap");
        exit(BROKEN);
    }
    Tally &tally = *static_cast<Tally *>(memory);
    while (tally.finished < runs) {
        run_in_child([&] {
            for (Seen seen; tally.finished < runs && seen.error == cudaSuccess;) {
                seen = trial();
                tally.add(seen, expected);
            }
        });
    }
    int wrong = tally.wrong;
    if (wrong > 0)
        printf("%s: %s (%d/%d wrong)\n", twin, tally.first_wrong, wrong, runs);
    else
        printf("%s: %d (0/%d wrong)\n", twin, expected, runs);
    munmap(memory, sizeof(Tally));
    return wrong;
}

// Succeeds only if every bug was observed and every fixed twin was always right.
inline Outcome demonstrate(std::initializer_list<Demonstration> demonstrations, int least_architecture = 0) {
    run_in_child([=] { print_device(least_architecture); });
    bool all_observed = true, fix_failed = false;
    for (const Demonstration &each : demonstrations) {
        printf("measure: %s\nexpected: %d\n", each.measure, each.expected);
        bool observed = count_wrong_runs("with the bug", each.buggy, each.expected) > 0;
        bool failed = count_wrong_runs("fixed", each.fixed, each.expected) > 0;
        printf("outcome: %s\n", failed ? "the fix failed" : observed ? "observed" : "not observed on this GPU");
        all_observed = all_observed && observed;
        fix_failed = fix_failed || failed;
    }
    return fix_failed ? FIX_FAILED : all_observed ? OBSERVED : NOT_OBSERVED;
}
