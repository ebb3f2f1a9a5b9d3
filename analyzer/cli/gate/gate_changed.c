// --changed: a file gives the findings that it gave at the base revision unless something that it reads has changed.
// What it reads is judged from the text of #include lines and calls, which errs towards too many files.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/base/source_text.h"
#include "analyzer/cli/gate/gate_links.h"

#include <string.h>

// Unlike a list of names, --numstat leaves out files that were only touched. Each line is "ADDED\tDELETED\tNAME".
static bool list_changes(const Gate *gate, const StringList *project, StringList *changed) {
    Arena *arena = gate->arena;
    const char *root = gate->settings.root;
    ProcessResult diff =
        process_run(arena, &(ProcessRequest){ARGUMENTS("git", "diff-index", "-z", "--numstat", "--no-renames",
                                                       "--ignore-submodules=none", gate->base_commit, "--"),
                                             root});
    ProcessResult others = process_run(
        arena, &(ProcessRequest){ARGUMENTS("git", "ls-files", "-z", "--others", "--exclude-standard"), root});
    const char *errors = text_string(diff.status ? &diff.errors : &others.errors);
    if (diff.status || others.status)
        return gate_fail(gate, "--changed: git cannot list the changes: %.*s", (int)strcspn(errors, "\n"), errors);
    StringList lines = split_at_nuls(arena, &diff.output), untracked = split_at_nuls(arena, &others.output);
    Map is_changed = {0};
    FOR_EACH (line, lines) {
        const char *path = path_join(arena, root, strchr(strchr(*line, '\t') + 1, '\t') + 1);
        map_put_string(arena, &is_changed, path, path);
        PUSH(arena, *changed, path);
    }
    FOR_EACH (name, untracked)
        PUSH(arena, *changed, path_absolute(arena, root, *name));
    // A submodule is listed as one path, and all its files count.
    FOR_EACH (path, *project)
        for (const char *slash = strchr(*path + strlen(root) + 1, '/'); slash; slash = strchr(slash + 1, '/'))
            if (map_get(&is_changed, *path, (size_t)(slash - *path)))
                PUSH(arena, *changed, *path);
    return true;
}

// `#include KERNEL_HEADER` can mean any file.
static bool includes_through_macro(const char *path) {
    Arena *scratch = arena_create();
    SourceText source;
    bool is_found = false;
    for (const char *at = source_text_read(scratch, path, &source) ? "" : source.bytes;
         !is_found && (at = strchr(at, '#')); at++) {
        const char *word = at + 1 + strspn(at + 1, " \t");
        size_t blanks = string_starts_with(word, "include") ? strspn(word + strlen("include"), " \t") : 0;
        is_found = blanks && !strchr("<\"", word[strlen("include") + blanks]);
    }
    arena_destroy(scratch);
    return is_found;
}

// The project's files that the flags make `file` include. A name that is left to the search path may be any of them.
static StringList forced_files(const Gate *gate, const StringList *project, const char *file) {
    StringList names = gate->settings.forced_includes(gate->settings.context, file), files = {0};
    FOR_EACH (name, names) {
        if (**name == '/')
            PUSH(gate->arena, files, path_resolve(gate->arena, "/", *name));
        for (size_t i = 0; **name != '/' && i < project->count; i++)
            if (string_equals(path_name(project->items[i]), path_name(*name)))
                PUSH(gate->arena, files, project->items[i]);
    }
    return files;
}

static void add_text(Links *links, const char *path, const Text *bytes) {
    SourceText source;
    if (!source_text_decode(bytes->arena, text_string(bytes), bytes->length, &source))
        links_add(links, path, source.bytes, source.length);
}

// A call or a definition that the change removed counts too.
static Links *read_links(const Gate *gate, const StringList *files, const StringList *changed) {
    Links *links = links_create(gate->arena);
    FOR_EACH (path, *files) {
        Arena *scratch = arena_create();
        Text bytes;
        if (!file_read(scratch, *path, &bytes))
            add_text(links, *path, &bytes);
        arena_destroy(scratch);
    }
    FOR_EACH (path, *changed) {
        Arena *scratch = arena_create();
        const char *object = arena_format(scratch, "%s:%s", gate->base_commit, path_inside(gate->settings.root, *path));
        ProcessResult git =
            process_run(scratch, &(ProcessRequest){ARGUMENTS("git", "cat-file", "blob", object), gate->settings.root});
        add_text(links, *path, &git.output);
        arena_destroy(scratch);
    }
    return links;
}

static bool is_code(const char *path) {
    return *path_suffix(path) && has_source_suffix(path);
}

// The changed files, and all that include them or are linked to them.
static StringList affected_by(const Gate *gate, const IncludeGraph *graph, const StringList *changed) {
    Arena *arena = gate->arena;
    StringList seeds = {0}, changed_code = {0};
    FOR_EACH (path, *changed) {
        PUSH(arena, seeds, path_resolve(arena, "/", *path));
        if (is_code(*path))
            PUSH(arena, changed_code, seeds.items[seeds.count - 1]);
    }
    FOR_EACH (path, graph->files)
        if (changed_code.count && includes_through_macro(*path))
            PUSH(arena, seeds, *path);
    StringList affected = include_graph_reaching(graph, &seeds);
    if (!changed_code.count && affected.count == seeds.count)
        return affected;
    const Links *links = read_links(gate, &graph->files, &changed_code);
    StringList callees = links_callees(links, graph, &affected);
    for (size_t count = 0; count != affected.count;) {
        count = affected.count;
        StringList users = links_device_users(links, &affected);
        string_list_extend(arena, &affected, &users);
        affected = include_graph_reaching(graph, &affected);
    }
    string_list_extend(arena, &affected, &callees);
    return affected;
}

static Map set_of(Arena *arena, const StringList *paths) {
    Map set = {0};
    FOR_EACH (path, *paths)
        map_put_string(arena, &set, *path, *path);
    return set;
}

bool gate_keep_affected(Gate *gate, StringList *files) {
    Arena *arena = gate->arena;
    StringList project = project_tracked_files(arena, gate->settings.root), changed = {0}, roots = {0};
    if (!list_changes(gate, &project, &changed))
        return false;
    Map is_tracked = set_of(arena, &project);
    string_list_extend(arena, &project, &changed);
    string_list_sort_unique(&project);
    StringList *forced = NEW_ARRAY(arena, StringList, files->count);
    for (size_t i = 0; i < files->count; i++) {
        forced[i] = forced_files(gate, &project, files->items[i]);
        string_list_extend(arena, &roots, &forced[i]);
        PUSH(arena, roots, files->items[i]);
    }
    FOR_EACH (path, project)
        if (is_code(*path))
            PUSH(arena, roots, *path);
    IncludeGraph graph = include_graph_build(arena, &project, &roots);
    StringList reaching = affected_by(gate, &graph, &changed), affected = {0};
    Map is_reaching = set_of(arena, &reaching);
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i];
        bool is_affected = map_get_string(&is_reaching, file) || !map_get_string(&is_tracked, file);
        FOR_EACH (header, forced[i])
            is_affected |= map_get_string(&is_reaching, *header) != NULL;
        if (is_affected)
            PUSH(arena, affected, file);
    }
    *files = affected;
    return true;
}
