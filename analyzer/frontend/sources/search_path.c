// Sorts a request's flags into include folders, and finds clang's own.
#include "analyzer/frontend/sources/search_path.h"

#include "analyzer/base/file.h"
#include "analyzer/base/lazy_libraries.h"
#include "analyzer/base/path.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void add_matches(Arena *arena, const char *pattern, StringList *list) {
    glob_t matches = {0};
    if (glob(pattern, GLOB_ONLYDIR, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            PUSH(arena, *list, arena_strdup(arena, matches.gl_pathv[i]));
    globfree(&matches);
}

static const char *libclang_directory(Arena *arena) {
    const char *file = libclang_path() ? path_real(arena, libclang_path()) : NULL;
    return file ? path_directory(arena, file) : "/usr/lib";
}

// The folder of clang's own headers, such as stddef.h. Distributions differ on where it lies from the library.
static const char *find_resource_directory(Arena *arena) {
    const char *version = strstr(frontend_version(arena), "version ");
    const char *home = libclang_directory(arena);
    long major = version ? strtol(version + strlen("version "), NULL, 10) : 0;
    const char *parents[] = {home, path_join(arena, home, "../lib"),
                             arena_format(arena, "%s/../llvm-%ld/lib", home, major),
                             arena_format(arena, "/usr/lib/llvm-%ld/lib", major), "/usr/lib"};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        const char *directory = arena_format(arena, "%s/clang/%ld", parents[i], major);
        if (file_exists(path_join(arena, directory, "include/stddef.h")))
            return path_real(arena, directory);
    }
    return NULL;
}

// A self-contained package brings the headers of the C and C++ libraries (see analyzer/packaging/bundle.py). They are
// used even where the machine has its own, so that everyone who runs that package gets the same findings.
static void add_standard_folders(Arena *arena, SearchPath *path) {
    const char *sysroot = path_join(arena, libclang_directory(arena), "sysroot");
    if (file_is_directory(path_join(arena, sysroot, SYSROOT_CXX_HEADERS))) {
        path->sysroot = sysroot;
        PUSH(arena, path->standard, path_join(arena, sysroot, SYSROOT_CXX_HEADERS));
        PUSH(arena, path->standard, path_join(arena, sysroot, "usr/include"));
    } else {
        add_matches(arena, "/usr/include/c++/*", &path->standard);
        add_matches(arena, "/usr/include/*-linux-gnu*/c++/*", &path->standard);
    }
    const char *patterns[] = {"/usr/include/*-linux-gnu*", "/usr/local/include", "/usr/include"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        add_matches(arena, patterns[i], &path->machine);
    FOR_EACH (folder, path->machine)
        PUSH(arena, path->standard, *folder);
    if (path->resource_directory)
        PUSH(arena, path->standard, path_join(arena, path->resource_directory, "include"));
}

// Compile commands name the toolkit's folders, but which headers stand for the toolkit is the request's choice.
static bool is_toolkit_folder(Arena *arena, const char *directory) {
    return file_exists(path_join(arena, directory, "crt/host_defines.h")) ||
           (string_equals(path_name(directory), "cccl") &&
            file_exists(path_join(arena, directory, "../crt/host_defines.h")));
}

static void sort_flags(Arena *arena, const StringList *flags, SearchPath *path) {
    const struct {
        const char *name;
        StringList *values;
    } options[] = {{"-I", &path->project},     {"-isystem", &path->third_party},  {"-idirafter", &path->third_party},
                   {"-iquote", &path->quoted}, {"-include", &path->forced_files}, {"-imacros", &path->forced_files}};
    for (size_t i = 0; i < flags->count; i++) {
        size_t option = 0;
        while (option < COUNT_OF(options) && !string_starts_with(flags->items[i], options[option].name))
            option++;
        if (option == COUNT_OF(options)) {
            PUSH(arena, path->other_flags, flags->items[i]);
            continue;
        }
        const char *value = flags->items[i] + strlen(options[option].name);
        if (!*value && i + 1 < flags->count)
            value = flags->items[++i];
        if (*value && !is_toolkit_folder(arena, value) && !string_list_contains(options[option].values, value) &&
            !string_list_contains(&path->standard, value))
            PUSH(arena, *options[option].values, value);
    }
}

static bool is_under_any(Arena *arena, const char *folder, const char *names, const char *file) {
    StringList list = string_split(arena, names, " ");
    FOR_EACH (name, list)
        if (path_is_under(path_join(arena, folder, *name), file))
            return true;
    return false;
}

// A project that only keeps a copy of CUB has its own code outside CUB's folders.
static bool is_library_root(Arena *arena, const char *folder, const char *file) {
    return (file_is_directory(path_join(arena, folder, "cub/block")) &&
            is_under_any(arena, folder, "cub test examples benchmarks", file)) ||
           (file_is_directory(path_join(arena, folder, "include/cuda/std")) &&
            is_under_any(arena, folder, "include/cuda test examples benchmarks", file));
}

// In NVIDIA's repository the three libraries lie side by side, and need each other.
static void add_own_libraries(Arena *arena, const char *file, SearchPath *path) {
    const char *root = path_directory(arena, file);
    while (!is_library_root(arena, root, file) && !string_equals(root, "/"))
        root = path_directory(arena, root);
    path->is_in_library = !string_equals(root, "/");
    static const char *const folders[][2] = {{".", "cub"},
                                             {"include", "cuda"},
                                             {"../cub", "cub"},
                                             {"../thrust", "thrust"},
                                             {"../libcudacxx/include", "cuda"}};
    for (size_t i = 0; path->is_in_library && i < COUNT_OF(folders); i++) {
        const char *folder = path_absolute(arena, root, folders[i][0]);
        if (file_is_directory(path_join(arena, folder, folders[i][1])) && !string_list_contains(&path->project, folder))
            PUSH(arena, path->project, folder);
    }
}

// libcu++'s public headers have no suffix, so a copy that was made by suffix lacks them. The toolkit's would then be
// mixed with the copy's inner headers, and no two versions fit together.
static void drop_partial_libcudacxx(Arena *arena, StringList *folders) {
    size_t kept = 0;
    FOR_EACH (folder, *folders)
        if (!file_is_directory(path_join(arena, *folder, "cuda/std/__cccl")) ||
            file_exists(path_join(arena, *folder, "cuda/std/version")))
            folders->items[kept++] = *folder;
    folders->count = kept;
}

SearchPath search_path_create(Arena *arena, const ParseRequest *request) {
    SearchPath path = {.resource_directory = find_resource_directory(arena), .index = {request->project_root}};
    if (request->toolkit) {
        PUSH(arena, path.toolkit, path_join(arena, request->toolkit, "include"));
        PUSH(arena, path.toolkit, path_join(arena, request->toolkit, "include/cccl"));
    } else {
        PUSH(arena, path.toolkit, BUILTIN_DIRECTORY);
    }
    add_standard_folders(arena, &path);
    sort_flags(arena, &request->flags, &path);
    add_own_libraries(arena, request->path, &path);
    drop_partial_libcudacxx(arena, &path.project);
    return path;
}

// Records the shortest part of the path that is absent, since one folder then stands for many headers.
static void add_shadow(Arena *arena, const char *directory, const char *name, Map *seen, StringList *absent) {
    const char *path = path_join(arena, directory, name);
    for (const char *end = path + strlen(path) - strlen(name); *end;) {
        end = strchrnul(end + 1, '/');
        void **state = map_slot(arena, seen, path, (size_t)(end - path));
        if (!*state) {
            char *part = arena_strndup(arena, path, (size_t)(end - path));
            bool exists = file_exists(part);
            *state = exists ? (void *)seen : (void *)absent;
            if (!exists)
                PUSH(arena, *absent, part);
        }
        if (*state == absent)
            return;
    }
}

// The name by which a header under one of the folders is included.
static const char *included_name(const StringList *folders, const char *file) {
    FOR_EACH (folder, *folders)
        if (path_is_under(*folder, file))
            return path_inside(*folder, file);
    return NULL;
}

void search_path_add_shadows(Arena *arena, const SearchPath *path, const StringList *files, StringList *absent) {
    StringList toolkit = {0};
    for (size_t i = path->toolkit.count; i--;)
        PUSH(arena, toolkit, path_resolve(arena, "/", path->toolkit.items[i]));
    Map seen = {0};
    FOR_EACH (file, *files) {
        const char *name = included_name(&toolkit, *file);
        name = name ? name : included_name(&path->standard, *file);
        if (!name)
            continue;
        FOR_EACH (directory, path->project)
            add_shadow(arena, *directory, name, &seen, absent);
        FOR_EACH (directory, path->third_party)
            add_shadow(arena, *directory, name, &seen, absent);
    }
}
