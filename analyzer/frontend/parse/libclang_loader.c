#include "analyzer/frontend/parse/libclang_loader.h"

#include <dlfcn.h>

typedef struct LibclangStub {
    const char *name;  // NULL in the last row
    const void *entry; // where the stub jumps
} LibclangStub;

typedef struct LibclangStubs {
    const char *name; // the library's soname
    const char *path; // where it was when this program was built
    LibclangStub *rows;
} LibclangStubs;

// Absent, and so at address NULL, in a program with no stubs.
extern const LibclangStubs libclang_stubs __attribute__((weak));

const char *libclang_load(Arena *arena) {
    if (!&libclang_stubs || libclang_stubs.rows[0].entry)
        return NULL;
    void *library = dlopen(libclang_stubs.path, RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        library = dlopen(libclang_stubs.name, RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        return arena_format(arena, "libclang cannot be loaded: %s", dlerror());
    for (LibclangStub *stub = libclang_stubs.rows; stub->name; stub++)
        stub->entry = dlsym(library, stub->name);
    return NULL;
}

const char *libclang_path(void) {
    const void *function = dlsym(RTLD_DEFAULT, "clang_createIndex");
    Dl_info library;
    return function && dladdr(function, &library) ? library.dli_fname : NULL;
}
