#include "analyzer/cli/run/kernel_cache.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

static const char *entry_path(Arena *arena, const KernelCache *cache, uint64_t key) {
    return arena_format(arena, "%s/%016" PRIx64, cache->folder, key);
}

static Text recall(const SearchMemo *memo, Arena *arena, uint64_t key) {
    const char *path = entry_path(arena, (const KernelCache *)memo, key);
    Text bytes;
    if (!file_is_regular(path) || file_read(arena, path, &bytes))
        return (Text){0};
    utimensat(AT_FDCWD, path, NULL, 0);
    return bytes;
}

static void remember(const SearchMemo *memo, uint64_t key, Text bytes) {
    const KernelCache *cache = (const KernelCache *)memo;
    if (!file_make_directories(cache->folder))
        file_write_atomic(entry_path(bytes.arena, cache, key), bytes.bytes, bytes.length);
}

KernelCache kernel_cache_open(Arena *arena, const char *cache_folder, uint64_t tools) {
    return (KernelCache){{recall, remember, tools}, path_join(arena, cache_folder, "kernels")};
}
