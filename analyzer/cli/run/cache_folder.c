// What is kept or removed as a whole is an entry of one of the folder's subfolders: a result, a precompiled header, or
// a tree of unpacked headers.
#include "analyzer/cli/run/cache_folder.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { BLOCK_SIZE = 512, SECONDS_BETWEEN_TRIMS = 60 };

typedef struct CacheItem {
    const char *path;
    int64_t size;
    double used_at;
} CacheItem;

typedef VECTOR(CacheItem) CacheItemList;

const char *cache_folder(Arena *arena) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && base[0] == '/')
        return path_resolve(arena, base, "cusynccheck");
    return home && home[0] == '/' ? path_resolve(arena, home, ".cache/cusynccheck") : NULL;
}

static double later_of(double moment, struct timespec other) {
    double seconds = (double)other.tv_sec + (double)other.tv_nsec / 1e9;
    return seconds > moment ? seconds : moment;
}

static void measure(Arena *arena, const char *path, CacheItem *item) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    item->size += (int64_t)status.st_blocks * BLOCK_SIZE;
    item->used_at = later_of(item->used_at, status.st_mtim);
    if (!S_ISDIR(status.st_mode)) {
        item->used_at = later_of(item->used_at, status.st_atim);
        return;
    }
    StringList names = {0};
    file_list_directory(arena, path, &names);
    FOR_EACH (name, names)
        measure(arena, path_join(arena, path, *name), item);
}

int64_t cache_folder_size(Arena *arena, const char *folder) {
    CacheItem whole = {0};
    measure(arena, folder, &whole);
    return whole.size;
}

static CacheItemList list_items(Arena *arena, const char *folder) {
    CacheItemList items = {0};
    StringList subfolders = {0};
    file_list_directory(arena, folder, &subfolders);
    FOR_EACH (subfolder, subfolders) {
        const char *parent = path_join(arena, folder, *subfolder);
        StringList names = {0};
        struct stat status;
        if (lstat(parent, &status) == 0 && S_ISDIR(status.st_mode))
            file_list_directory(arena, parent, &names);
        FOR_EACH (name, names) {
            CacheItem item = {path_join(arena, parent, *name)};
            measure(arena, item.path, &item);
            PUSH(arena, items, item);
        }
    }
    return items;
}

static int compare_newest_first(const void *left, const void *right) {
    double left_time = ((const CacheItem *)left)->used_at, right_time = ((const CacheItem *)right)->used_at;
    return (left_time < right_time) - (left_time > right_time);
}

static void trim(const char *folder, int64_t limit) {
    Arena *scratch = arena_create();
    CacheItemList items = list_items(scratch, folder);
    SORT(items, compare_newest_first);
    FOR_EACH (item, items) {
        if (item->size <= limit)
            limit -= item->size;
        else
            file_remove_tree(item->path);
    }
    arena_destroy(scratch);
}

// The tag tells backup tools to pass the folder over: https://bford.info/cachedir/
int cache_folder_enter(Arena *arena, const char *folder) {
    static const char signature[] = "Signature: 8a477f597d28d172789f06886806bc55\n";
    if (file_make_directories(folder) || access(folder, W_OK) != 0)
        return -1;
    const char *tag = path_join(arena, folder, "CACHEDIR.TAG");
    if (!file_exists(tag))
        file_write_atomic(tag, signature, sizeof signature - 1);
    int lock = open(path_join(arena, folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0)
        flock(lock, LOCK_SH);
    return lock;
}

// The lock file's time is that of the last trim.
void cache_folder_leave(const char *folder, int lock, int64_t limit, bool added_little) {
    struct stat status;
    bool can_wait = added_little && fstat(lock, &status) == 0 && time(NULL) - status.st_mtime < SECONDS_BETWEEN_TRIMS;
    if (!can_wait && flock(lock, LOCK_EX | LOCK_NB) == 0) {
        trim(folder, limit);
        futimens(lock, NULL);
    }
    file_unlock(lock);
}
