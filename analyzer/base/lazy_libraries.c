#include "analyzer/base/lazy_libraries.h"

#include <dlfcn.h>
#include <unistd.h>

typedef struct Stub {
    const char *name;  // NULL in the last row
    const void *entry; // where the stub jumps
} Stub;

typedef struct StubTable {
    const char *soname;
    const char *path; // tried before the soname
    Stub *rows;
} StubTable;

// Absent, and so at address NULL, in a program with no stubs.
extern const StubTable libclang_stubs __attribute__((weak));
extern const StubTable libz3_stubs __attribute__((weak));

static const char *load(Arena *arena, const StubTable *table, const char *name) {
    if (!table || table->rows[0].entry)
        return NULL;
    void *library = dlopen(table->path, RTLD_LAZY);
    if (!library)
        library = dlopen(table->soname, RTLD_LAZY);
    if (!library)
        return arena_format(arena, "%s cannot be loaded: %s", name, dlerror());
    for (Stub *stub = table->rows; stub->name; stub++)
        stub->entry = dlsym(library, stub->name);
    return NULL;
}

static const char *loaded_path(const StubTable *table, const char *any_function) {
    const void *function = table ? table->rows[0].entry : dlsym(RTLD_DEFAULT, any_function);
    Dl_info library;
    return function && dladdr(function, &library) ? library.dli_fname : NULL;
}

const char *libclang_load(Arena *arena) {
    return load(arena, &libclang_stubs, "libclang");
}

const char *libz3_load(Arena *arena) {
    return load(arena, &libz3_stubs, "libz3");
}

const char *libclang_path(void) {
    return loaded_path(&libclang_stubs, "clang_createIndex");
}

const char *libz3_path(void) {
    const StubTable *table = &libz3_stubs;
    return table && table->path[0] == '/' && access(table->path, R_OK) == 0 ? table->path
                                                                            : loaded_path(table, "Z3_mk_context");
}
