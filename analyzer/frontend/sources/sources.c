// Follows includes as clang will, and fills the gaps with forwarding headers.
#include "analyzer/frontend/sources/sources.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/frontend/sources/kernel_holders.h"
#include "analyzer/frontend/sources/respelling.h"

#include <string.h>

#define EMBEDDED_HEADERS "analyzer/frontend/headers/"

// Any header of these libraries that we lack stands for the whole of our rendering.
typedef struct Library {
    const char *prefix, *directory, *header;
    bool yields_to_project; // its own headers are easy to read, so ours stands in only where there are none
} Library;

static const Library libraries[] = {
    {"cub/", MODELLED_DIRECTORY, "cub/cub.cuh"},
    {"thrust/", MODELLED_DIRECTORY, "thrust/thrust.h"},
    {"cooperative_groups/", MODELLED_DIRECTORY, "cooperative_groups.h"},
    {"hip/", FALLBACK_DIRECTORY, "cusynccheck_hip.h"},
    {"torch/", FALLBACK_DIRECTORY, "cusynccheck_torch.h"},
    {"ATen/", FALLBACK_DIRECTORY, "cusynccheck_torch.h"},
    {"c10/", FALLBACK_DIRECTORY, "cusynccheck_torch.h"},
    {"THC/", FALLBACK_DIRECTORY, "cusynccheck_torch.h"},
    {"rmm/", FALLBACK_DIRECTORY, "cusynccheck_rmm.h", true},
    {"raft/", FALLBACK_DIRECTORY, "cusynccheck_raft.h", true},
    {"nccl.h", FALLBACK_DIRECTORY, "cusynccheck_nccl.h", true},
};

static const Library *library_of(const char *directory, const char *spelling) {
    for (const Library *library = libraries; library < libraries + COUNT_OF(libraries); library++)
        if (string_equals(library->directory, directory) && string_starts_with(spelling, library->prefix))
            return library;
    return NULL;
}

void sources_add_virtual(Sources *sources, const char *path, const char *text) {
    if (map_get_string(&sources->virtual_text, path))
        return;
    map_put_string(sources->arena, &sources->virtual_text, path, text);
    PUSH(sources->arena, sources->virtual_files, (struct CXUnsavedFile){path, text, strlen(text)});
}

const char *include_directive(Arena *arena, const char *path) {
    return arena_format(arena, strchr(path, '"') ? "#include <%s>\n" : "#include \"%s\"\n", path);
}

// Clang finds a file in memory only by its exact name, so each path with ".." needs a file of its own.
static void add_relative_includes(Sources *sources, const char *path, const char *text) {
    Arena *arena = sources->arena;
    for (const char *at = text; (at = strstr(at, "#include \"../"));) {
        at = strchr(at, '"') + 1;
        const char *spelled =
            path_join(arena, path_directory(arena, path), arena_strndup(arena, at, strcspn(at, "\"")));
        sources_add_virtual(sources, spelled, include_directive(arena, path_absolute(arena, "/", spelled)));
    }
}

static void add_embedded_headers(Sources *sources) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!string_starts_with(file->path, EMBEDDED_HEADERS))
            continue;
        const char *path = arena_format(sources->arena, VIRTUAL_ROOT "%s", file->path + strlen(EMBEDDED_HEADERS));
        sources_add_virtual(sources, path, file->bytes);
        add_relative_includes(sources, path, file->bytes);
        sources->embedded_hash =
            hash_pair(sources->embedded_hash ^ hash_bytes(path, strlen(path)), hash_bytes(file->bytes, file->size));
    }
}

// Returns the path if the folder has such a file.
static const char *look_in(Sources *sources, const char *directory, const char *spelling) {
    const char *path = path_join(sources->arena, directory, spelling);
    if (string_starts_with(path, VIRTUAL_ROOT))
        return map_get_string(&sources->virtual_text, path) ? path : NULL;
    const char *answer = map_get_string(&sources->lookups, path);
    if (!answer) {
        answer = file_is_regular(path) ? path : "";
        map_put_string(sources->arena, &sources->lookups, path, answer);
        if (!*answer && !file_exists(path))
            PUSH(sources->arena, sources->absent, path);
    }
    return *answer ? answer : NULL;
}

static const char *look_in_each(Sources *sources, const StringList *directories, const char *spelling) {
    const char *path = NULL;
    for (size_t i = 0; !path && i < directories->count; i++)
        path = look_in(sources, directories->items[i], spelling);
    return path;
}

static Source *add_source(Sources *sources, const char *found_path, bool is_third_party) {
    const char *path = path_resolve(sources->arena, "/", found_path);
    Source *source = map_get_string(&sources->by_path, path);
    if (!source) {
        source = NEW(sources->arena, Source);
        *source = (Source){path, found_path, .is_third_party = is_third_party};
        map_put_string(sources->arena, &sources->by_path, path, source);
        PUSH(sources->arena, sources->all, source);
    }
    return source;
}

// Looks in one of the embedded folders, adding a forwarding header if the name belongs to one of its libraries.
static const char *look_in_embedded(Sources *sources, const char *directory, const char *spelling) {
    const Library *library = library_of(directory, spelling);
    if (!library)
        return look_in(sources, directory, spelling);
    const char *path = path_join(sources->arena, directory, spelling);
    const char *whole = path_join(sources->arena, directory, library->header);
    const char *text = include_directive(sources->arena, whole);
    sources_add_virtual(sources, path, text);
    return string_equals(map_get_string(&sources->virtual_text, path), text) ? whole : path;
}

static void forward(Sources *sources, const char *spelling, const char *target) {
    sources_add_virtual(sources, arena_format(sources->arena, FOUND_DIRECTORY "/%s", spelling),
                        include_directive(sources->arena, target));
}

static bool find_in_project(Sources *sources, const char *directory, Include *include) {
    const char *spelling = include->spelling;
    include->source = map_get_string(&sources->forwarded, spelling);
    const char *found =
        include->source ? NULL : project_index_find(sources->arena, &sources->search.index, directory, spelling);
    if (found) {
        include->source = add_source(sources, found, false);
        map_put_string(sources->arena, &sources->forwarded, spelling, include->source);
        PUSH(sources->arena, sources->searched, spelling);
        forward(sources, spelling, found);
    }
    return include->source;
}

// For a header that no folder on the path has.
static void find_elsewhere(Sources *sources, const Source *includer, const char *directory, Include *include) {
    const char *spelling = include->spelling;
    bool may_search = spelling[0] != '/' && !includer->is_third_party;
    // In a library's own tree, a .cuh holds device code, while the other headers need files that a build generates.
    if (may_search && string_ends_with(spelling, ".cuh") && find_in_project(sources, directory, include))
        return;
    // What such a library's own header lacks is one that its build generates.
    const Library *library = library_of(FALLBACK_DIRECTORY, spelling);
    if (library && library->yields_to_project &&
        ((may_search && find_in_project(sources, directory, include)) ||
         strstr(includer->path, arena_format(sources->arena, "/include/%s", library->prefix))))
        return;
    include->system_file = look_in_embedded(sources, FALLBACK_DIRECTORY, spelling);
    if (!include->system_file && may_search && !find_in_project(sources, directory, include) &&
        strstr(spelling, "/cub/")) {
        include->system_file = MODELLED_DIRECTORY "/cub/cub.cuh";
        forward(sources, spelling, include->system_file);
    }
}

static void resolve(Sources *sources, const Source *includer, Include *include) {
    const SearchPath *search = &sources->search;
    const char *spelling = include->spelling, *directory = path_directory(sources->arena, includer->found_path);
    const char *path = include->is_angled && spelling[0] != '/' ? NULL : look_in(sources, directory, spelling);
    path = path || include->is_angled ? path : look_in_each(sources, &search->quoted, spelling);
    path = path || !search->is_in_library ? path : look_in_each(sources, &search->project, spelling);
    include->system_file = path ? NULL : look_in_embedded(sources, MODELLED_DIRECTORY, spelling);
    if (include->system_file)
        return;
    path = path ? path : look_in_each(sources, &search->project, spelling);
    bool is_third_party = includer->is_third_party || !path;
    path = path ? path : look_in_each(sources, &search->third_party, spelling);
    if (path) {
        include->source = add_source(sources, path, is_third_party);
        return;
    }
    path = look_in_each(sources, &search->toolkit, spelling);
    path = path ? path : look_in_each(sources, &search->standard, spelling);
    if (path)
        include->system_file = path_resolve(sources->arena, "/", path);
    else
        find_elsewhere(sources, includer, directory, include);
}

static void note_tested_macros(Sources *sources, Source *source, const Token *hash) {
    for (const Token *word = hash + 2; word->kind != TOKEN_END; word++) {
        void **tester = map_slot(sources->arena, &sources->tested_macros, word->text, word->length);
        *tester = !*tester || *tester == source ? (void *)source : (void *)&sources->tested_macros;
    }
}

static void scan_directives(Sources *sources, Source *source, const Tokens *tokens) {
    const Token *guard = outline_guard(tokens);
    source->guard = guard ? token_string(sources->arena, guard) : NULL;
    source->is_guarded = guard;
    bool is_leading = true;
    int depth = guard ? -1 : 0;
    FOR_EACH (hash, tokens->directives) {
        if (!token_is(hash, "#") || hash[-1].kind != TOKEN_END)
            continue;
        is_leading &= hash->text < tokens->code.items[1].text;
        depth += token_is_directive(hash, "if ifdef ifndef") - token_is_directive(hash, "endif");
        if (token_is_directive(hash, "if ifdef ifndef elif"))
            note_tested_macros(sources, source, hash);
        if (token_is(hash + 1, "include") && hash[2].kind == TOKEN_HEADER && hash[2].length > 2) {
            Include include = {arena_strndup(sources->arena, hash[2].text + 1, hash[2].length - 2),
                               hash[2].text[0] == '<', is_leading, depth > 0};
            resolve(sources, source, &include);
            PUSH(sources->arena, source->includes, include);
        } else if (token_is(hash + 1, "pragma") && token_is(hash + 2, "once")) {
            source->is_guarded |= is_leading;
        } else if (!guard || hash > guard) {
            is_leading = false;
        }
    }
    source->has_only_includes = is_leading && tokens->code.count == 2;
}

// A project's own copy of CUB gives way to our rendering, unless it is what the user is checking.
static bool is_vendored_cub(Sources *sources, const Source *source) {
    for (const char *at = source->path; (at = strstr(at, "/cub/")); at++) {
        const char *folder = arena_strndup(sources->arena, source->path, (size_t)(at - source->path) + strlen("/cub"));
        if (!path_is_under(folder, sources->main->path) && look_in(sources, folder, "cub.cuh") &&
            look_in(sources, folder, "util_type.cuh"))
            return true;
    }
    return false;
}

static void scan(Sources *sources, Source *source) {
    Arena *arena = sources->arena, *scratch = arena_create();
    source->refusal = source_text_read(source->is_third_party ? scratch : arena, source->path, &source->text);
    FOR_EACH (overlay, sources->overlays)
        if (string_equals(overlay->path, source->path))
            source->text = (SourceText){overlay->text, strlen(overlay->text), true};
    if (!source->refusal && source == sources->main && string_ends_with(source->path, ".py"))
        keep_cuda_strings(arena, &source->text);
    if (!source->refusal && !source->is_third_party && !sources->search.is_in_library &&
        is_vendored_cub(sources, source)) {
        const char *text = "#include <cub/cub.cuh>\n";
        source->text = (SourceText){text, strlen(text), true};
    }
    source->size = source->text.length;
    Tokens tokens = source->refusal ? (Tokens){0} : tokens_read(scratch, source->text.bytes, source->text.length);
    if (tokens.deepest_nesting > DEEPEST_NESTING)
        source->refusal = arena_format(arena, "line %u: brackets are nested too deeply: the limit is %d levels",
                                       tokens.deepest_line, DEEPEST_NESTING);
    bool is_respelled = false;
    if (source->refusal) {
        const char *text = arena_format(arena, "#error %s\n", source->refusal);
        source->text = (SourceText){text, strlen(text), true};
    } else {
        scan_directives(sources, source, &tokens);
        source->is_balanced = tokens.is_balanced;
        source->may_have_kernels = strstr(source->text.bytes, "__global__");
        is_respelled =
            (!source->is_third_party || has_pragma_in_macro(&tokens)) && respell(arena, &tokens, &source->text);
    }
    if (source->is_third_party && !is_respelled)
        source->text = (SourceText){"", 0};
    arena_destroy(scratch);
}

static void scan_new_sources(Sources *sources) {
    while (sources->scanned_count < sources->all.count)
        scan(sources, sources->all.items[sources->scanned_count++]);
}

Sources *sources_load(Arena *arena, const ParseRequest *request, const char **error) {
    Sources *sources = NEW(arena, Sources);
    *sources = (Sources){arena, search_path_create(arena, request), .forced = {request->path, request->path},
                         .overlays = request->overlays};
    add_embedded_headers(sources);
    sources->main = add_source(sources, request->path, false);
    FOR_EACH (file, sources->search.forced_files) {
        Include include = {*file, .is_leading = true};
        resolve(sources, &sources->forced, &include);
        PUSH(arena, sources->forced.includes, include);
    }
    scan_new_sources(sources);
    sources->entry = request->path;
    // Clang ignores `#pragma once` in the file that it is given, and would read it again when a header includes it.
    if (sources->main->is_guarded && source_is_cyclic(sources->main))
        sources_add_virtual(sources, sources->entry = VIRTUAL_ROOT "entry.cu", include_directive(arena, request->path));
    *error = sources->main->refusal;
    return *error ? NULL : sources;
}

bool sources_add_file(Sources *sources, const char *path) {
    size_t first = sources->all.count, virtual_count = sources->virtual_files.count;
    add_source(sources, path, false);
    scan_new_sources(sources);
    bool is_changed = sources->virtual_files.count != virtual_count;
    for (size_t i = first; i < sources->all.count; i++)
        is_changed |= sources->all.items[i]->text.was_converted;
    return is_changed;
}

bool sources_add_include(Sources *sources, Source *includer, const char *spelling) {
    size_t virtual_count = sources->virtual_files.count;
    Include include = {spelling};
    resolve(sources, includer, &include);
    scan_new_sources(sources);
    if (sources->virtual_files.count == virtual_count)
        return false;
    PUSH(sources->arena, includer->includes, include);
    return true;
}

UnsavedFiles sources_for_clang(const Sources *sources) {
    UnsavedFiles files = {0};
    FOR_EACH (file, sources->virtual_files)
        PUSH(sources->arena, files, *file);
    // Unchanged files too: a precompiled header then holds their text, and does not mind their times of change.
    FOR_EACH (source, sources->all)
        if (!(*source)->is_third_party || (*source)->text.length)
            PUSH(sources->arena, files,
                 (struct CXUnsavedFile){(*source)->path, (*source)->text.bytes, (*source)->text.length});
    return files;
}

Source *sources_project_file(const Sources *sources, const char *path) {
    Source *source = map_get_string(&sources->by_path, path);
    return source && !source->is_third_party ? source : NULL;
}

const Tokens *source_tokens(Sources *sources, Source *source) {
    if (!source->tokens) {
        Tokens tokens = tokens_read(sources->arena, source->text.bytes, source->text.length);
        source->tokens = arena_copy(sources->arena, &tokens, sizeof tokens);
    }
    return source->tokens;
}

const Outline *source_outline(Sources *sources, Source *source) {
    if (!source->outline) {
        Outline outline = outline_read(sources->arena, source_tokens(sources, source));
        source->outline = arena_copy(sources->arena, &outline, sizeof outline);
    }
    return source->outline;
}

bool source_apply(Sources *sources, Source *source, Editor *editor) {
    bool is_changed = editor_apply(sources->arena, editor, &source->text);
    if (is_changed)
        source->tokens = NULL, source->outline = NULL;
    return is_changed;
}

bool source_is_cyclic(const Source *source) {
    Arena *scratch = arena_create();
    VECTOR(const Source *) pending = {0};
    Map seen = {0};
    PUSH(scratch, pending, source);
    for (size_t next = 0; next < pending.count; next++)
        FOR_EACH (include, pending.items[next]->includes)
            if (include->source && !map_get_pointer(&seen, include->source)) {
                map_put_pointer(scratch, &seen, include->source, include);
                PUSH(scratch, pending, include->source);
            }
    bool is_cyclic = map_get_pointer(&seen, source);
    arena_destroy(scratch);
    return is_cyclic;
}
