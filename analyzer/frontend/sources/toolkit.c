#include "analyzer/frontend/sources/toolkit.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"

#include <stdlib.h>
#include <string.h>

// The runtime's wheel on PyPI has cuda_runtime.h without the crt folder that it includes.
static bool holds_toolkit_headers(Arena *arena, const char *folder) {
    return file_exists(path_join(arena, folder, "cuda_runtime.h")) &&
           file_exists(path_join(arena, folder, "crt/host_defines.h"));
}

bool toolkit_owns_folder(Arena *arena, const char *folder) {
    return holds_toolkit_headers(arena, string_ends_with(folder, "/cccl") ? path_directory(arena, folder) : folder);
}

// Conda keeps the headers under targets/ alone.
static const char *root_in(Arena *arena, const char *folder) {
    if (holds_toolkit_headers(arena, path_join(arena, folder, "include")))
        return path_real(arena, folder);
    const char *targets = path_join(arena, folder, "targets");
    StringList names = {0};
    file_list_directory(arena, targets, &names);
    FOR_EACH (name, names) {
        const char *target = path_join(arena, targets, *name);
        if (holds_toolkit_headers(arena, path_join(arena, target, "include")))
            return path_real(arena, target);
    }
    return NULL;
}

// A toolkit spread over /usr is passed over: searching /usr/include early breaks the C++ library's #include_next.
static bool try_folder(Arena *arena, const char *folder, const char *source, Toolkit *toolkit) {
    const char *root = folder && *folder ? root_in(arena, folder) : NULL;
    if (root && !string_equals(root, "/usr"))
        *toolkit = (Toolkit){root, source};
    return toolkit->root != NULL;
}

static const char *folder_of_nvcc(Arena *arena) {
    const char *nvcc = process_find_program(arena, "nvcc");
    const char *real = nvcc ? path_real(arena, nvcc) : NULL;
    return real ? path_directory(arena, path_directory(arena, real)) : NULL;
}

bool toolkit_find(Arena *arena, const char *wanted, Toolkit *toolkit) {
    if (wanted) {
        bool is_builtin = string_equals(wanted, "builtin");
        *toolkit = (Toolkit){is_builtin ? NULL : root_in(arena, wanted), "--cuda-path"};
        return is_builtin || toolkit->root;
    }
    *toolkit = (Toolkit){NULL, "no toolkit found"};
    (void)(try_folder(arena, getenv("CUDA_HOME"), "CUDA_HOME", toolkit) ||
           try_folder(arena, getenv("CUDA_PATH"), "CUDA_PATH", toolkit) ||
           try_folder(arena, folder_of_nvcc(arena), "nvcc on PATH", toolkit) ||
           try_folder(arena, "/usr/local/cuda", "the usual place", toolkit) ||
           try_folder(arena, "/opt/cuda", "the usual place", toolkit));
    return true;
}

long toolkit_version_number(Arena *arena, const char *root) {
    static const char definition[] = "#define CUDART_VERSION";
    Text header;
    if (root && file_read(arena, path_join(arena, root, "include/cuda_runtime_api.h"), &header))
        return 0;
    const char *text = root ? header.bytes : embedded_file("analyzer/frontend/headers/builtin/cuda_runtime.h")->bytes;
    const char *found = strstr(text, definition);
    return found ? strtol(found + strlen(definition), NULL, 10) : 0;
}

const char *toolkit_version(Arena *arena, const char *root) {
    long version = toolkit_version_number(arena, root);
    return version ? arena_format(arena, "%ld.%ld", version / 1000, version % 1000 / 10) : NULL;
}
