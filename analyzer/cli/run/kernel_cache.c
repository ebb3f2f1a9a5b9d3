#include "analyzer/cli/run/kernel_cache.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/cli/run/codec.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

static const char *entry_path(Arena *arena, const KernelCache *cache, uint64_t key) {
    return arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64, cache->folder, cache->tools, key);
}

static bool recall(SearchMemo *memo, uint64_t key, Text *bytes) {
    KernelCache *cache = (KernelCache *)memo;
    const char *path = entry_path(bytes->arena, cache, key);
    Text sealed;
    if (!file_is_regular(path) || file_read(bytes->arena, path, &sealed))
        return false;
    Codec reader = codec_reader(bytes->arena, &sealed);
    uint64_t own_key = 0;
    CODEC_VALUE(&reader, own_key);
    if (reader.is_damaged || own_key != hash_pair(cache->tools, key))
        return false;
    text_append_bytes(bytes, reader.unread, (size_t)(reader.end - reader.unread));
    utimensat(AT_FDCWD, path, NULL, 0);
    cache->recalled++;
    return true;
}

static void remember(SearchMemo *memo, uint64_t key, const Text *bytes) {
    const KernelCache *cache = (const KernelCache *)memo;
    Codec writer = codec_writer(bytes->arena);
    uint64_t own_key = hash_pair(cache->tools, key);
    CODEC_VALUE(&writer, own_key);
    codec_bytes(&writer, bytes->bytes, bytes->length);
    Text sealed = codec_seal(&writer);
    if (!file_make_directories(cache->folder))
        file_write_atomic(entry_path(bytes->arena, cache, key), sealed.bytes, sealed.length);
}

KernelCache kernel_cache_open(Arena *arena, const char *cache_folder, uint64_t tools) {
    return (KernelCache){{recall, remember}, path_join(arena, cache_folder, "kernels"), tools};
}
