#include "analyzer/base/path.h"

#include "analyzer/base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *directory, const char *name) {
    if (name[0] == '/' || !directory[0])
        return name;
    char *path = arena_alloc(arena, strlen(directory) + strlen(name) + 2), *end = stpcpy(path, directory);
    if (end[-1] != '/')
        *end++ = '/';
    memcpy(end, name, strlen(name) + 1);
    return path;
}

const char *path_absolute(Arena *arena, const char *base, const char *path) {
    const char *next = path_join(arena, base, path);
    char *normal = arena_alloc(arena, strlen(next) + 2);
    size_t length = 0;
    while (*next) {
        size_t size = strcspn(next, "/");
        if (size == 2 && next[0] == '.' && next[1] == '.') {
            while (length && normal[length - 1] != '/')
                length--;
            length -= length > 0;
        } else if (size > 1 || (size == 1 && next[0] != '.')) {
            normal[length++] = '/';
            memcpy(normal + length, next, size);
            length += size;
        }
        next += size + (next[size] == '/');
    }
    normal[length] = '\0';
    return length ? normal : "/";
}

const char *path_real(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_strdup(arena, real) : NULL;
}

const char *path_resolve(Arena *arena, const char *base, const char *path) {
    const char *joined = path_join(arena, base, path);
    const char *existing = joined;
    for (;;) {
        const char *real = path_real(arena, existing);
        if (real) {
            const char *rest = joined + strlen(existing);
            return path_absolute(arena, real, rest + strspn(rest, "/"));
        }
        const char *slash = strrchr(existing, '/');
        if (!slash || slash == existing)
            return path_absolute(arena, base, path);
        existing = arena_strndup(arena, existing, (size_t)(slash - existing));
    }
}

const char *path_current_directory(Arena *arena) {
    char directory[PATH_MAX];
    return getcwd(directory, sizeof directory) ? arena_strdup(arena, directory) : NULL;
}

bool path_is_under(const char *directory, const char *path) {
    size_t length = strlen(directory);
    if (length && directory[length - 1] == '/')
        length--;
    return strncmp(directory, path, length) == 0 && (path[length] == '/' || !path[length]);
}

const char *path_inside(const char *directory, const char *path) {
    if (!path_is_under(directory, path))
        return path;
    const char *tail = path + strnlen(path, strlen(directory));
    tail += *tail == '/';
    return *tail ? tail : ".";
}

const char *path_relative(Arena *arena, const char *directory, const char *path) {
    if (directory[0] != '/' || path[0] != '/')
        return path;
    Text relative = {.arena = arena};
    for (; !path_is_under(directory, path); directory = path_directory(arena, directory))
        text_append(&relative, "../");
    text_append(&relative, path_inside(directory, path));
    return text_string(&relative);
}

const char *path_directory(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_suffix(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

bool path_is_header(const char *path) {
    return strchr(path_suffix(path), 'h');
}
