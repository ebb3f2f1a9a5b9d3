// An entry's name hashes the checker's build, the settings, the flags and the file's content. Inside, ahead of the
// result, is every path that the unit depended on, with a stamp of its metadata and a digest of its content. An equal
// stamp saves reading the file; an equal digest keeps the entry through a touch or a fresh checkout.
#include "analyzer/cli/run/cache.h"

#include "analyzer/base/file.h"
#include "analyzer/base/lazy_libraries.h"
#include "analyzer/base/map.h"
#include "analyzer/base/path.h"
#include "analyzer/cli/run/cache_folder.h"
#include "analyzer/cli/run/result_codec.h"
#include "analyzer/frontend/sources/neighbours.h"
#include "analyzer/frontend/sources/project_index.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

// Some file systems keep whole seconds, and FAT only even ones.
enum { COARSEST_TIMESTAMP_SECONDS = 2 };
enum { LARGEST_HASHED_FILE = 64 << 20 };

// A library is too large to hash on every run. Its size and date change with an upgrade, and survive a CI cache.
typedef enum Dependence { ON_CONTENT, ON_SIZE_AND_DATE, ON_EXISTENCE } Dependence;

// All are 0 for a path that does not exist.
typedef struct FileState {
    uint64_t kind, size, date, stamp, digest;
} FileState;

struct Cache {
    Arena *arena;
    const char *folder;
    uint64_t build, settings;
    Map states; // a path -> its FileState, with the digest left 0 until it is needed
    struct timespec storing_since;
    ProjectIndex index;
    Neighbours neighbours;
};

static uint64_t digest_of(const char *path) {
    Arena *scratch = arena_create();
    Text content = {.arena = scratch};
    StringList names = {0};
    const char *error =
        file_is_regular(path) ? file_read(scratch, path, &content) : file_list_directory(scratch, path, &names);
    if (names.count)
        text_append(&content, string_join(scratch, &names, "/"));
    // Results name a link's target, so an equal file elsewhere is not the same.
    char target[PATH_MAX];
    ssize_t target_length = readlink(path, target, sizeof target);
    if (target_length > 0)
        text_append_bytes(&content, target, (size_t)target_length);
    uint64_t digest = hash_pair(error != NULL, hash_bytes(text_string(&content), content.length)) | 1;
    arena_destroy(scratch);
    return digest;
}

// The time of the last status change is in the stamp because, unlike the other, no program can set it back.
static FileState state_of(const char *path, struct timespec *changed_at) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileState){0};
    *changed_at = status.st_ctim;
    const uint64_t facts[] = {status.st_dev,         status.st_ino,          status.st_size,
                              status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                              status.st_ctim.tv_nsec};
    return (FileState){status.st_mode & S_IFMT, status.st_size, status.st_mtim.tv_sec, hash_bytes(facts, sizeof facts)};
}

static FileState *known_state(Cache *cache, const char *path) {
    void **slot = map_slot(cache->arena, &cache->states, path, strlen(path));
    if (!*slot) {
        FileState state = state_of(path, &(struct timespec){0});
        *slot = arena_copy(cache->arena, &state, sizeof state);
    }
    return *slot;
}

static uint64_t known_digest(Cache *cache, const char *path) {
    FileState *state = known_state(cache, path);
    if (!state->digest)
        state->digest = state->size > LARGEST_HASHED_FILE ? state->stamp : digest_of(path);
    return state->digest;
}

static uint64_t hash_settings(Arena *arena, uint64_t build, Options options) {
    static const char *const search_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    Codec key = codec_writer(arena);
    const char *version = CUSYNCCHECK_VERSION;
    CODEC_VALUE(&key, build);
    codec_string(&key, &version);
    codec_strings(&key, &options.rules);
    CODEC_VALUE(&key, options.block_dim);
    CODEC_VALUE(&key, options.grid_dim);
    for (size_t i = 0; i < COUNT_OF(search_variables); i++)
        codec_string(&key, &(const char *){getenv(search_variables[i])});
    return hash_bytes(key.written.bytes, key.written.length);
}

Cache *cache_open(Arena *arena, const Options *options) {
    const char *folder = cache_folder(arena);
    if (!folder)
        return NULL;
    // The same wherever the executable lies, so that a cache restored in CI serves a fresh installation.
    Cache cache = {arena, folder, file_checksum("/proc/self/exe")};
    cache_change_options(&cache, options);
    return arena_copy(arena, &cache, sizeof cache);
}

void cache_change_options(Cache *cache, const Options *options) {
    cache->settings = hash_settings(cache->arena, cache->build, *options);
}

uint64_t cache_digest_of_tools(Cache *cache) {
    const FileState *solver = libz3_path() ? known_state(cache, libz3_path()) : &(FileState){0};
    return hash_pair(hash_pair(cache->build, solver->size), solver->date);
}

// The file's content is in the name so that going back to another branch finds that branch's entries.
static const char *entry_path(Cache *cache, const Unit *unit) {
    ParseRequest request = unit->request;
    Codec key = codec_writer(cache->arena);
    uint64_t content = known_digest(cache, request.path);
    CODEC_VALUE(&key, cache->settings);
    CODEC_VALUE(&key, content);
    CODEC_VALUE(&key, request.architecture);
    CODEC_VALUE(&key, request.variant);
    CODEC_VALUE(&key, request.may_change_target);
    FOR_EACH (target, request.other_targets)
        CODEC_VALUE(&key, *target);
    FOR_EACH (kernel, unit->only)
        codec_kernel_place(&key, kernel);
    CODEC_VALUE(&key, request.recovery_bytes); // which stands for the time limit
    codec_string(&key, &request.path);
    codec_strings(&key, &request.flags);
    codec_strings(&key, &request.instantiations);
    codec_string(&key, &request.toolkit);
    codec_string(&key, &request.project_root);
    FOR_EACH (overlay, request.overlays) {
        codec_string(&key, &overlay->path);
        codec_string(&key, &overlay->text);
    }
    XXH128_hash_t hash = XXH3_128bits(key.written.bytes, key.written.length);
    return arena_format(cache->arena, "%s/results/%016" PRIx64 "%016" PRIx64, cache->folder, hash.high64, hash.low64);
}

static bool dependencies_hold(Cache *cache, Codec *reader) {
    for (;;) {
        const char *path = NULL;
        Dependence dependence = ON_CONTENT;
        FileState then;
        codec_string(reader, &path);
        if (!path)
            return !reader->is_damaged;
        CODEC_VALUE(reader, dependence);
        CODEC_VALUE(reader, then);
        const FileState *now = known_state(cache, path);
        if (now->kind != then.kind)
            return false;
        if (dependence == ON_SIZE_AND_DATE && (now->size != then.size || now->date != then.date))
            return false;
        if (dependence == ON_CONTENT && now->stamp != then.stamp && known_digest(cache, path) != then.digest)
            return false;
    }
}

// A header that was looked for in the whole project may turn up anywhere in it. Writes or reads the names that were,
// and returns whether the project still has the same files for them.
static bool searches_hold(Cache *cache, Codec *codec, const char *root, StringList names) {
    if (!string_equals(cache->index.root, root))
        cache->index = (ProjectIndex){root};
    codec_strings(codec, &names);
    uint64_t now = 0;
    FOR_EACH (name, names)
        now = hash_pair(now, project_index_digest(cache->arena, &cache->index, *name));
    uint64_t then = now;
    CODEC_VALUE(codec, then);
    return then == now;
}

// Any nearby file may come to call or define a function that was looked for.
static bool neighbours_hold(Cache *cache, const ParseRequest *request, const ParseReport *report) {
    if (!string_equals(cache->neighbours.root, request->project_root))
        cache->neighbours = (Neighbours){cache->arena, request->project_root};
    return !report->searched_words.count ||
           neighbours_stamp(&cache->neighbours, request->path) == report->neighbours_stamp ||
           neighbours_digest(&cache->neighbours, request->path, &report->searched_words) == report->neighbours_digest;
}

static bool read_entry(Arena *scratch, Cache *cache, const char *path, Unit *unit) {
    Text bytes;
    if (!file_is_regular(path) || file_read(scratch, path, &bytes))
        return false;
    Codec reader = codec_reader(scratch, &bytes);
    if (!dependencies_hold(cache, &reader) ||
        !searches_hold(cache, &reader, unit->request.project_root, (StringList){0}))
        return false;
    UnitResult result = {0};
    codec_result(&reader, &result);
    if (reader.is_damaged || !neighbours_hold(cache, &unit->request, &result.report))
        return false;
    unit->result = codec_compact_copy(cache->arena, result);
    return true;
}

bool cache_load(Cache *cache, Unit *unit) {
    const char *path = entry_path(cache, unit);
    Arena *scratch = arena_create();
    bool is_found = read_entry(scratch, cache, path, unit);
    arena_destroy(scratch);
    if (is_found)
        utimensat(AT_FDCWD, path, NULL, 0);
    return is_found;
}

void cache_start_storing(Cache *cache) {
    file_make_directories(path_join(cache->arena, cache->folder, "results"));
    cache->states = (Map){0};
    // This is the clock that file systems stamp with.
    clock_gettime(CLOCK_REALTIME_COARSE, &cache->storing_since);
}

static bool is_before(struct timespec changed, struct timespec moment) {
    changed.tv_sec += changed.tv_nsec ? 0 : COARSEST_TIMESTAMP_SECONDS;
    return changed.tv_sec < moment.tv_sec || (changed.tv_sec == moment.tv_sec && changed.tv_nsec < moment.tv_nsec);
}

// Returns false if the path may have changed since the worker saw it.
static bool write_dependency(Cache *cache, Codec *writer, const char *path, Dependence dependence) {
    // What the front end keeps here follows from the build and from the other dependencies.
    if (path_is_under(cache->folder, path))
        return true;
    struct timespec changed_at = {0};
    FileState state = state_of(path, &changed_at);
    if (state.kind ? !is_before(changed_at, cache->storing_since) : dependence != ON_EXISTENCE)
        return false;
    if (dependence == ON_CONTENT)
        state.digest = known_digest(cache, path);
    codec_string(writer, &path);
    CODEC_VALUE(writer, dependence);
    CODEC_VALUE(writer, state);
    return true;
}

static bool write_dependencies(Cache *cache, Codec *writer, const Unit *unit) {
    const char *libraries[] = {libclang_path(), libz3_path()};
    bool are_settled = write_dependency(cache, writer, unit->request.path, ON_CONTENT);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        are_settled = are_settled && (!libraries[i] || write_dependency(cache, writer, libraries[i], ON_SIZE_AND_DATE));
    FOR_EACH (path, unit->result.report.files_read)
        are_settled = are_settled && write_dependency(cache, writer, *path, ON_CONTENT);
    FOR_EACH (path, unit->result.report.files_absent)
        are_settled = are_settled && write_dependency(cache, writer, *path, ON_EXISTENCE);
    codec_string(writer, &(const char *){NULL});
    return are_settled && searches_hold(cache, writer, unit->request.project_root, unit->result.report.searched_names);
}

void cache_store(Cache *cache, const Unit *unit) {
    Arena *scratch = arena_create();
    Codec writer = codec_writer(scratch);
    if (!unit->result.failure && !unit->result.is_cut_short && write_dependencies(cache, &writer, unit)) {
        UnitResult result = codec_compact_copy(scratch, unit->result);
        codec_result(&writer, &result);
        Text bytes = codec_seal(&writer);
        const char *path = entry_path(cache, unit);
        if (!file_is_regular(path))
            file_remove_tree(path);
        file_write_atomic(path, bytes.bytes, bytes.length);
    }
    arena_destroy(scratch);
}
