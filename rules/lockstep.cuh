// Runs a kernel with the lockstep warps of GPUs before sm_70 on a newer card, by handing the driver the program's PTX
// with `.target sm_60`. A program that includes this file needs that PTX beside it, as PROGRAM.ptx.
#pragma once

#include "repro.cuh"

#include <limits.h>
#include <string.h>

inline bool gpu_runs_in_lockstep() {
    int major = 0;
    CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
    return major < 7;
}

// The caller frees the text.
inline char *read_ptx_as_sm_60() {
    char path[PATH_MAX + sizeof ".ptx"] = "";
    FILE *file = realpath("/proc/self/exe", path) ? fopen(strcat(path, ".ptx"), "r") : nullptr;
    char *ptx = nullptr, *target = nullptr;
    size_t capacity = 0;
    if (file && getdelim(&ptx, &capacity, '\0', file) > 0)
        target = strstr(ptx, ".target sm_75");
    if (!target) {
        fprintf(stderr, "%s is missing, or is not the output of nvcc -ptx -arch=compute_75\n", path);
        exit(BROKEN);
    }
    fclose(file);
    memcpy(target, ".target sm_60", strlen(".target sm_60"));
    return ptx;
}

// Launches one block and waits for it. With a runtime older than 12.8, which cannot load PTX, the kernel runs as
// compiled and its bug is not observed.
inline void launch_in_lockstep(const void *kernel, int threads, void **arguments) {
#if CUDART_VERSION >= 12080
    const char *name;
    cudaLibrary_t library;
    cudaKernel_t retargeted;
    char *ptx = read_ptx_as_sm_60();
    CHECK(cudaFuncGetName(&name, kernel));
    CHECK(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    CHECK(cudaLibraryGetKernel(&retargeted, library, name));
    CHECK(cudaLaunchKernel((const void *)retargeted, 1, threads, arguments, 0, nullptr));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaLibraryUnload(library));
    free(ptx);
#else
    CHECK(cudaLaunchKernel(kernel, 1, threads, arguments, 0, nullptr));
    CHECK(cudaDeviceSynchronize());
#endif
}
