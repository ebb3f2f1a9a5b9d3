// --changed: a file gives the findings that it gave at the base revision unless something that it reads has changed.
// What it reads is judged from the text of #include lines, which errs towards too many files.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/base/source_text.h"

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
    IncludeGraph graph = include_graph_build(arena, &project, &roots);

    bool has_changed_source = false;
    FOR_EACH (path, changed) {
        has_changed_source |= has_source_suffix(*path);
        *path = path_resolve(arena, "/", *path);
    }
    FOR_EACH (path, graph.files)
        if (has_changed_source && includes_through_macro(*path))
            PUSH(arena, changed, *path);
    StringList reaching = include_graph_reaching(&graph, &changed), affected = {0};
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
