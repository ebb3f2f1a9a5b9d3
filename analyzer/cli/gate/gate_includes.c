// The include graph, and the files that a change to a header calls for.
#include "analyzer/cli/gate/gate_includes.h"

#include "analyzer/base/file.h"
#include "analyzer/base/include_lines.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/base/source_text.h"
#include "analyzer/cli/gate/gate.h"
#include "analyzer/frontend/sources/kernel_holders.h"

#include <string.h>
#include <strings.h>

StringList split_at_nuls(Arena *arena, const Text *output) {
    StringList fields = {0};
    for (size_t at = 0; at < output->length; at += strlen(output->bytes + at) + 1)
        PUSH(arena, fields, output->bytes + at);
    return fields;
}

static void add_visible_files(Arena *arena, const char *directory, StringList *files) {
    StringList names = {0};
    file_list_directory(arena, directory, &names);
    FOR_EACH (name, names) {
        const char *path = path_join(arena, directory, *name);
        if (**name == '.')
            continue;
        if (!file_is_directory(path))
            PUSH(arena, *files, path);
        else if (string_equals(path_real(arena, path), path))
            add_visible_files(arena, path, files);
    }
}

StringList project_tracked_files(Arena *arena, const char *root) {
    ProcessResult git =
        process_run(arena, &(ProcessRequest){ARGUMENTS("git", "ls-files", "-z", "--recurse-submodules"), root});
    StringList files = split_at_nuls(arena, &git.output);
    FOR_EACH (file, files)
        *file = path_join(arena, root, *file);
    if (git.status != 0)
        add_visible_files(arena, root, &files);
    return files;
}

bool has_cuda_suffix(const char *path) {
    return string_ends_with(path, ".cu") || string_ends_with(path, ".cuh");
}

bool has_source_suffix(const char *path) {
    static const char *const suffixes[] = {"",     ".cu",  ".cuh", ".cuinl", ".h",   ".hh",  ".hpp", ".hxx",
                                           ".h++", ".inl", ".inc", ".ipp",   ".tpp", ".tcc", ".txx", ".ixx",
                                           ".def", ".c",   ".cc",  ".cpp",   ".cxx", ".hip"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcasecmp(path_suffix(path), suffixes[i]) == 0)
            return true;
    return false;
}

static void add_to_list(Arena *arena, Map *lists, const char *key, const char *value) {
    void **list = map_slot(arena, lists, key, strlen(key));
    if (!*list)
        *list = NEW(arena, StringList);
    PUSH(arena, *(StringList *)*list, value);
}

// Returns false if the set held the string already.
static bool add_to_set(Arena *arena, Map *set, const char *string) {
    if (map_get_string(set, string))
        return false;
    map_put_string(arena, set, string, string);
    return true;
}

// The file beside the includer if there is one, else all whose path ends as the name does. If none does, a link may
// have given their folder another name, so all of that name count.
static StringList files_meant(Arena *arena, const Map *files_by_name, const char *includer, const char *name) {
    StringList meant = {0};
    const char *beside = path_absolute(arena, path_directory(arena, includer), name);
    if (file_is_regular(beside)) {
        PUSH(arena, meant, beside);
        return meant;
    }
    const char *tail = path_absolute(arena, "/", name);
    const StringList *candidates = map_get_string(files_by_name, path_name(name));
    for (size_t i = 0; candidates && i < candidates->count; i++)
        if (string_ends_with(candidates->items[i], tail))
            PUSH(arena, meant, candidates->items[i]);
    return meant.count || !candidates ? meant : *candidates;
}

static void add_root(IncludeGraph *graph, Map *seen, const char *path) {
    const char *real = path_real(graph->arena, path);
    if (real && add_to_set(graph->arena, seen, real)) {
        add_to_set(graph->arena, &graph->is_checked, real);
        PUSH(graph->arena, graph->files, real);
    }
}

IncludeGraph include_graph_build(Arena *arena, const StringList *files, const StringList *roots) {
    IncludeGraph graph = {arena};
    Map files_by_name = {0}, seen = {0};
    FOR_EACH (file, *files) {
        add_to_list(arena, &files_by_name, path_name(*file), *file);
        if (has_cuda_suffix(*file))
            add_root(&graph, &seen, *file);
    }
    for (size_t i = 0; roots && i < roots->count; i++)
        add_root(&graph, &seen, roots->items[i]);
    FOR_EACH (file, *files)
        if (!map_get_string(&seen, *file) && file_holds_checkable_kernels(*file))
            add_root(&graph, &seen, *file);
    for (size_t i = 0; i < graph.files.count; i++) {
        const char *includer = graph.files.items[i];
        StringList names = included_names(arena, includer);
        FOR_EACH (name, names) {
            StringList headers = files_meant(arena, &files_by_name, includer, *name);
            FOR_EACH (header, headers) {
                const char *real = path_resolve(arena, "/", *header);
                add_to_list(arena, &graph.includers_by_path, real, includer);
                if (add_to_set(arena, &seen, real))
                    PUSH(arena, graph.files, real);
            }
        }
    }
    return graph;
}

StringList include_graph_reaching(const IncludeGraph *graph, const StringList *paths) {
    Map seen = {0};
    StringList queue = {0};
    FOR_EACH (path, *paths)
        if (add_to_set(graph->arena, &seen, *path))
            PUSH(graph->arena, queue, *path);
    for (size_t i = 0; i < queue.count; i++) {
        const StringList *direct = map_get_string(&graph->includers_by_path, queue.items[i]);
        for (size_t j = 0; direct && j < direct->count; j++)
            if (add_to_set(graph->arena, &seen, direct->items[j]))
                PUSH(graph->arena, queue, direct->items[j]);
    }
    return queue;
}

StringList include_graph_includers(const IncludeGraph *graph, const char *path) {
    StringList reaching = include_graph_reaching(graph, &(StringList){&path, 1, 1}), includers = {0};
    for (size_t i = 1; i < reaching.count; i++)
        if (map_get_string(&graph->is_checked, reaching.items[i]))
            PUSH(graph->arena, includers, reaching.items[i]);
    return includers;
}

// A file that cannot be read counts, so that the check reports it.
static bool holds_cuda_code(Arena *arena, const char *path) {
    SourceText source;
    return source_text_read(arena, path, &source) || strstr(source.bytes, "__global__") ||
           strstr(source.bytes, "__device__");
}

StringList gate_add_includers(Arena *arena, const char *root, const CompileDatabase *database,
                              const StringList *files) {
    StringList project = project_tracked_files(arena, root), built_as_cuda = {0}, wanted = {0};
    string_list_extend(arena, &project, files);
    FOR_EACH (file, project)
        if (database && compile_database_builds_as_cuda(database, *file))
            PUSH(arena, built_as_cuda, *file);
    IncludeGraph graph = include_graph_build(arena, &project, &built_as_cuda);
    FOR_EACH (file, *files) {
        StringList includers = include_graph_includers(&graph, path_resolve(arena, root, *file));
        string_list_extend(arena, &wanted, &includers);
        if (map_get_string(&graph.is_checked, *file) || (!includers.count && holds_cuda_code(arena, *file)))
            PUSH(arena, wanted, *file);
    }
    string_list_sort_unique(&wanted);
    return wanted;
}
