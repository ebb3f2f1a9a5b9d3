// Each layer is KEY.pch, chained to the layer before, and KEY.manifest, which says what the layer read and reported.
//
// The key covers the flags, the text of every project file that the layer may read, and the layer below. The manifest
// covers the rest: the size and time of system headers, the places where a new header would hide one, and a checksum
// of the precompiled header itself, since clang trusts what it loads.
#include "analyzer/frontend/parse/precompiled.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MANIFEST_VERSION = 2 };

typedef struct Entry {
    const Compiler *compiler;
    Arena *arena;
    const char *header; // the virtual file that includes the layer's headers
    const char *stem;   // the path of the entry's files, less their suffixes
    const char *pch;
    const char *below; // the precompiled header of the layer before, or NULL
    uint64_t identity; // of the file as it was written, to which the next layer is bound
    Reading reading;   // of this layer and those below
} Entry;

static uint64_t hash_string(uint64_t hash, const char *string) {
    return string ? hash_pair(hash, hash_bytes(string, strlen(string))) : hash + 1;
}

static uint64_t file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return hash_pair(hash_pair(status.st_size, status.st_mtim.tv_sec), status.st_mtim.tv_nsec);
}

// System headers that the layers below have read are left out, so that more files share the layer.
static const char *layer_text(Arena *arena, const Layer *layer, const Reading *below) {
    Text text = {.arena = arena};
    FOR_EACH (item, layer->includes) {
        const Include *include = *item;
        // Only the search path makes a system header of a third party's.
        if (include->source && !(include->source->is_third_party && !layer->is_required))
            text_append(&text, include_directive(arena, include->source->found_path));
        else if (!include->system_file || !string_list_contains(&below->files, include->system_file))
            text_format(&text, "#include <%s>\n", include->spelling);
    }
    return text_string(&text);
}

static uint64_t layer_key(uint64_t below, const Layer *layer, const char *text) {
    uint64_t key = hash_string(below, text);
    FOR_EACH (item, layer->sources) {
        const Source *source = *item;
        key = hash_pair(hash_string(key, source->path), hash_bytes(source->text.bytes, source->text.length));
        FOR_EACH (include, source->includes)
            key = hash_string(key, include->source ? include->source->path : include->system_file);
    }
    return key;
}

static uint64_t base_key(const Compiler *compiler, const char *cache_directory) {
    uint64_t key = hash_string(compiler->sources->embedded_hash + MANIFEST_VERSION, cache_directory);
    key = hash_string(key, frontend_version(compiler->sources->arena));
    key = hash_string(hash_string(key, getenv("CPATH")), getenv("CPLUS_INCLUDE_PATH"));
    FOR_EACH (folder, compiler->sources->search.standard)
        key = hash_string(key, *folder);
    FOR_EACH (argument, compiler->arguments)
        key = hash_string(key, *argument);
    return key;
}

// What must stay the same outside the key.
static const char *fingerprint(const Entry *entry, const StringList *files, const StringList *absent) {
    uint64_t hash = hash_pair(file_checksum(entry->pch), file_stamp(entry->pch));
    FOR_EACH (file, *files)
        hash = hash_pair(hash, sources_project_file(entry->compiler->sources, *file) ? 1 : file_stamp(*file));
    FOR_EACH (path, *absent)
        hash = hash_pair(hash, file_exists(*path));
    return arena_format(entry->arena, "%016" PRIx64, hash);
}

static json_t *pack_strings(const StringList *list) {
    json_t *array = json_array();
    FOR_EACH (item, *list)
        json_array_append_new(array, json_string(*item));
    return array;
}

static StringList unpack_strings(Arena *arena, const json_t *array) {
    StringList list = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            PUSH(arena, list, arena_strdup(arena, json_string_value(json_array_get(array, i))));
    return list;
}

static Problems unpack_problems(Arena *arena, const json_t *array) {
    Problems problems = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *message, *path, *spelled_path;
        int offset, spelled_offset;
        if (json_unpack(json_array_get(array, i), "[ssisi]", &message, &path, &offset, &spelled_path,
                        &spelled_offset) == 0)
            PUSH(arena, problems,
                 (Problem){arena_strdup(arena, message), arena_strdup(arena, path), offset,
                           arena_strdup(arena, spelled_path), spelled_offset});
    }
    return problems;
}

static void append_reading(Arena *arena, Reading *reading, const Reading *more) {
    FOR_EACH (file, more->files)
        PUSH(arena, reading->files, *file);
    FOR_EACH (file, more->user_files)
        PUSH(arena, reading->user_files, *file);
    FOR_EACH (problem, more->problems)
        PUSH(arena, reading->problems, *problem);
}

static const char *seal(Arena *arena, const char *bytes, size_t length) {
    return arena_format(arena, "%016" PRIx64 "\n", hash_bytes(bytes, length));
}

static bool load(Entry *entry) {
    Arena *arena = entry->arena;
    const char *path = arena_format(arena, "%s.manifest", entry->stem);
    size_t seal_length = strlen(seal(arena, "", 0));
    Text content;
    if (file_read(arena, path, &content) || content.length < seal_length ||
        !string_starts_with(content.bytes, seal(arena, content.bytes + seal_length, content.length - seal_length)))
        return false;
    json_t *manifest = json_loads(content.bytes + seal_length, 0, NULL);
    Reading own = {unpack_strings(arena, json_object_get(manifest, "files")),
                   unpack_strings(arena, json_object_get(manifest, "user_files")),
                   unpack_problems(arena, json_object_get(manifest, "problems"))};
    StringList absent = unpack_strings(arena, json_object_get(manifest, "absent"));
    const char *expected = fingerprint(entry, &own.files, &absent);
    bool is_valid = string_equals(json_string_value(json_object_get(manifest, "fingerprint")), expected);
    json_decref(manifest);
    if (!is_valid)
        return false;
    append_reading(arena, &entry->reading, &own);
    entry->identity = hash_string(0, expected);
    // The cache is trimmed by last use. clang checks a lower layer's time of change, so only its access time is set.
    utimensat(AT_FDCWD, path, NULL, 0);
    utimensat(AT_FDCWD, entry->pch, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}}, 0);
    return true;
}

static void write_manifest(const Entry *entry, const Reading *own) {
    Arena *arena = entry->arena;
    StringList absent = {0};
    search_path_add_shadows(arena, &entry->compiler->sources->search, &own->files, &absent);
    json_t *problems = json_array();
    FOR_EACH (problem, own->problems)
        json_array_append_new(problems, json_pack("[ssisi]", problem->message, problem->path, problem->offset,
                                                  problem->spelled_path, problem->spelled_offset));
    json_t *manifest = json_pack("{ss so so so so}", "fingerprint", fingerprint(entry, &own->files, &absent), "files",
                                 pack_strings(&own->files), "user_files", pack_strings(&own->user_files), "absent",
                                 pack_strings(&absent), "problems", problems);
    char *json = json_dumps(manifest, JSON_COMPACT);
    if (json) {
        const char *content = arena_format(arena, "%s%s", seal(arena, json, strlen(json)), json);
        file_write_atomic(arena_format(arena, "%s.manifest", entry->stem), content, strlen(content));
    }
    free(json);
    json_decref(manifest);
}

static void use_precompiled(Arena *arena, StringList *arguments, const char *pch) {
    const char *words[] = {"-Xclang", "-include-pch", "-Xclang", pch};
    for (size_t i = 0; pch && i < COUNT_OF(words); i++)
        PUSH(arena, *arguments, words[i]);
}

static StringList tail(StringList list, size_t skipped) {
    return list.count > skipped ? (StringList){list.items + skipped, list.count - skipped} : (StringList){0};
}

// Instantiating templates in the layer spares every file the work, but does it earlier than a plain parse would.
// If that goes wrong, they are left for later.
static void build(const Entry *entry, bool instantiates) {
    Arena *arena = entry->arena;
    StringList arguments = {0};
    use_precompiled(arena, &arguments, entry->below);
    if (instantiates)
        PUSH(arena, arguments, "-fpch-instantiate-templates");
    CXTranslationUnit unit = compiler_parse(entry->compiler, entry->header, &arguments,
                                            CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization);
    if (!unit)
        return;
    Reading all = {0};
    append_reading(arena, &all, &(Reading){entry->reading.files, entry->reading.user_files});
    compiler_describe(entry->compiler, unit, &all);
    Reading own = {tail(all.files, entry->reading.files.count), tail(all.user_files, entry->reading.user_files.count),
                   all.problems};
    bool is_too_early = false;
    FOR_EACH (problem, own.problems)
        is_too_early |= instantiates && problem->is_in_instantiation;
    if (!is_too_early && clang_saveTranslationUnit(unit, entry->pch, CXSaveTranslationUnit_None) == CXSaveError_None)
        write_manifest(entry, &own);
    clang_disposeTranslationUnit(unit);
    if (is_too_early)
        build(entry, false);
}

static bool obtain(Entry *entry) {
    if (load(entry))
        return true;
    int lock = file_make_directories(path_directory(entry->arena, entry->stem))
                   ? -1
                   : file_lock(arena_format(entry->arena, "%s.lock", entry->stem));
    if (lock < 0)
        return false;
    bool is_loaded = load(entry);
    if (!is_loaded) {
        // Building is not held against the file's time limit, or a cold cache could give a weaker result.
        double seconds = process_time_left();
        build(entry, true);
        process_set_time_left(seconds);
        is_loaded = load(entry);
    }
    file_unlock(lock);
    return is_loaded;
}

// A walk over the unit then need not load what the system headers declare.
static const char *as_one_declaration(Sources *sources, const char *includes) {
    Arena *arena = sources->arena;
    const char *path = arena_format(arena, VIRTUAL_ROOT "layers/%016" PRIx64 ".inc", hash_string(0, includes));
    sources_add_virtual(sources, path,
                        arena_format(arena, "#pragma clang system_header\nextern \"C++\" {\n%s}\n", includes));
    return include_directive(arena, path);
}

Prefix precompiled_prefix(const Compiler *compiler, const char *cache_directory, const Layers *layers) {
    Arena *arena = compiler->sources->arena;
    Entry entry = {compiler, arena, .identity = base_key(compiler, cache_directory)};
    StringList as_text = {0};
    FOR_EACH (layer, *layers) {
        const char *text = layer_text(arena, layer, &entry.reading);
        if (!*text)
            continue;
        if (layer->suits_any_target)
            text = as_one_declaration(compiler->sources, text);
        else
            text = arena_format(arena, "%s%s", include_directive(arena, compiler->target_header), text);
        const char *key = arena_format(arena, "%016" PRIx64, layer_key(entry.identity, layer, text));
        entry.header = arena_format(arena, VIRTUAL_ROOT "layers/%s.h", key);
        sources_add_virtual(compiler->sources, entry.header, text);
        if (cache_directory && !as_text.count) {
            entry.stem = arena_format(arena, "%s/pch/%s", cache_directory, key);
            entry.pch = arena_format(arena, "%s.pch", entry.stem);
            if (obtain(&entry)) {
                entry.below = entry.pch;
                continue;
            }
        }
        PUSH(arena, as_text, "-include");
        PUSH(arena, as_text, entry.header);
    }
    PUSH(arena, as_text, "-include");
    PUSH(arena, as_text, compiler->target_header);
    use_precompiled(arena, &as_text, entry.below);
    return (Prefix){as_text, entry.reading};
}
