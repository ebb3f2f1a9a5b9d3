// --base: copies the sources of another revision into a scratch folder, analyses them there and compares the findings.
// Git is asked only through commands that write nothing to the repository, its index or its work tree.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"

#include <errno.h>
#include <string.h>

// Settings that would make git skip files, run hooks or write beside the scratch index.
#define PLAIN_GIT                                                                                                      \
    "git", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c",       \
        "core.hooksPath=/dev/null"

typedef struct Snapshot {
    Gate *gate;
    const char *root;
    StringList files;         // absolute, under `root`
    Map old_names, new_names; // of renamed files, each by the other; relative
} Snapshot;

bool gate_resolve_base(Gate *gate) {
    Arena *arena = gate->arena;
    const char *revision = gate->settings.base_revision, *root = gate->settings.root;
    if (!revision)
        return true;
    ProcessResult shallow =
        process_run(arena, &(ProcessRequest){ARGUMENTS("git", "rev-parse", "--is-shallow-repository"), root});
    if (shallow.status != 0)
        return gate_fail(gate, "--base %s needs a git repository: %.*s", revision,
                         (int)strcspn(text_string(&shallow.errors), "\n"), text_string(&shallow.errors));
    const char *commit = arena_format(arena, "%s^{commit}", revision);
    gate->base_commit =
        process_output(arena, root, ARGUMENTS("git", "rev-parse", "--quiet", "--verify", "--end-of-options", commit));
    if (gate->base_commit && *gate->base_commit != '^')
        return true;
    if (string_starts_with(text_string(&shallow.output), "true"))
        return gate_fail(gate,
                         "--base %s: unknown revision. This clone is shallow: run `git fetch --unshallow`, or check "
                         "out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab",
                         revision);
    return gate_fail(gate, "--base %s: unknown revision; if it is a remote's branch, fetch it first", revision);
}

// `fields` may be NULL.
static bool run_git(const Gate *gate, ProcessRequest request, StringList *fields) {
    request.directory = gate->settings.root;
    ProcessResult git = process_run(gate->arena, &request);
    if (fields)
        *fields = split_at_nuls(gate->arena, &git.output);
    const char *errors = text_string(&git.errors);
    return git.status == 0 || gate_fail(gate, "--base %s: git cannot read that revision: %.*s",
                                        gate->settings.base_revision, (int)strcspn(errors, "\n"), errors);
}

// Compares with the work tree, so a rename counts once git knows the new name.
static bool find_renames(Snapshot *snapshot) {
    const Gate *gate = snapshot->gate;
    StringList fields;
    if (!run_git(gate,
                 (ProcessRequest){ARGUMENTS("git", "diff-index", "-z", "--name-status", "--find-renames",
                                            "--diff-filter=R", gate->base_commit, "--")},
                 &fields))
        return false;
    for (size_t i = 0; i + 2 < fields.count; i += 3) {
        map_put_string(gate->arena, &snapshot->new_names, fields.items[i + 1], fields.items[i + 2]);
        map_put_string(gate->arena, &snapshot->old_names, fields.items[i + 2], fields.items[i + 1]);
    }
    return true;
}

static const char *moved(Arena *arena, const char *path, const char *from, const char *to, const Map *names) {
    if (!path_is_under(from, path))
        return path;
    const char *name = path_inside(from, path), *other_name = map_get_string(names, name);
    return path_join(arena, to, other_name ? other_name : name);
}

static const char *path_in_snapshot(const Snapshot *snapshot, const char *path) {
    return moved(snapshot->gate->arena, path, snapshot->gate->settings.root, snapshot->root, &snapshot->old_names);
}

static const char *path_in_project(const Snapshot *snapshot, const char *path) {
    return moved(snapshot->gate->arena, path, snapshot->root, snapshot->gate->settings.root, &snapshot->new_names);
}

static bool has_source_suffix(const char *path) {
    static const char *const suffixes[] = {"",     ".cu",  ".cuh", ".cuinl", ".h",   ".hh",  ".hpp",
                                           ".hxx", ".h++", ".inl", ".inc",   ".ipp", ".tpp", ".tcc",
                                           ".def", ".c",   ".cc",  ".cpp",   ".cxx"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcasecmp(path_suffix(path), suffixes[i]) == 0)
            return true;
    return false;
}

// Takes what may be source, and leaves the models and data sets that such repositories also hold.
static bool check_out_sources(Snapshot *snapshot, const char *index) {
    const Gate *gate = snapshot->gate;
    Arena *arena = gate->arena;
    const char *const *environment = ARGUMENTS(arena_format(arena, "GIT_INDEX_FILE=%s", index));
    StringList names;
    if (!run_git(gate, (ProcessRequest){ARGUMENTS(PLAIN_GIT, "read-tree", gate->base_commit), NULL, environment},
                 NULL) ||
        !run_git(gate, (ProcessRequest){ARGUMENTS(PLAIN_GIT, "ls-files", "-z"), NULL, environment}, &names))
        return false;
    Map read_today = {0};
    FOR_EACH (path, gate->project_files)
        map_put_string(arena, &read_today, path_in_snapshot(snapshot, *path), *path);
    Text wanted = {.arena = arena};
    FOR_EACH (name, names) {
        const char *path = path_join(arena, snapshot->root, *name);
        if (has_source_suffix(path) || map_get_string(&read_today, path)) {
            text_append_bytes(&wanted, *name, strlen(*name) + 1);
            PUSH(arena, snapshot->files, path);
        }
    }
    const char *prefix = arena_format(arena, "--prefix=%s/", snapshot->root);
    return run_git(gate,
                   (ProcessRequest){ARGUMENTS(PLAIN_GIT, "checkout-index", prefix, "-z", "--stdin"), NULL, environment,
                                    wanted.bytes, wanted.length},
                   NULL);
}

// Generated headers and those of submodules are in no revision of this repository, so today's stand in for them.
static void copy_untracked_headers(const Snapshot *snapshot) {
    const Gate *gate = snapshot->gate;
    Arena *arena = gate->arena;
    StringList tracked_files = project_tracked_files(arena, gate->settings.root);
    Map tracked = {0};
    FOR_EACH (path, tracked_files)
        map_put_string(arena, &tracked, *path, *path);
    FOR_EACH (path, gate->project_files) {
        if (map_get_string(&tracked, *path) || gate_was_analysed(gate, *path))
            continue;
        const char *copy = path_resolve(arena, snapshot->root, path_in_snapshot(snapshot, *path));
        Text content;
        if (path_is_under(snapshot->root, copy) && !file_exists(copy) && !file_read(arena, *path, &content) &&
            !file_make_directories(path_directory(arena, copy)))
            file_write_atomic(copy, content.bytes, content.length);
    }
}

static void add_if_in_snapshot(const Snapshot *snapshot, const char *path, StringList *files) {
    const char *real = path_real(snapshot->gate->arena, path);
    if (real && path_is_under(snapshot->root, real) && file_is_regular(real))
        PUSH(snapshot->gate->arena, *files, real);
}

// The revision's own versions of the analysed files that can have given `findings`.
static StringList counterparts(const Snapshot *snapshot, const FindingList *findings) {
    const Gate *gate = snapshot->gate;
    StringList origins = {0}, files = {0};
    FOR_EACH (finding, *findings) {
        if (!gate_was_analysed(gate, finding->place.path) || !string_ends_with(finding->place.path, ".cu")) {
            origins = gate->analysed;
            break;
        }
        PUSH(gate->arena, origins, finding->place.path);
    }
    FOR_EACH (path, origins)
        add_if_in_snapshot(snapshot, path_in_snapshot(snapshot, *path), &files);
    string_list_sort_unique(&files);
    return files;
}

// An old finding in a header may have come from another file than it does today. Returns whether any was added.
static bool add_includers(const Snapshot *snapshot, const FindingList *findings, StringList *files) {
    const Gate *gate = snapshot->gate;
    size_t count_before = files->count;
    IncludeGraph graph = include_graph_build(gate->arena, &snapshot->files);
    for (size_t i = 0; i < findings->count; i++) {
        const char *path = findings->items[i].place.path;
        if (i > 0 && string_equals(path, findings->items[i - 1].place.path))
            continue;
        StringList includers = include_graph_includers(&graph, path_in_snapshot(snapshot, path));
        FOR_EACH (includer, includers)
            if (!gate->settings.is_excluded(gate->settings.context, path_in_project(snapshot, *includer)))
                add_if_in_snapshot(snapshot, *includer, files);
    }
    string_list_sort_unique(files);
    return files->count > count_before;
}

// Those of `findings` that the snapshot's `files` do not give. What was suppressed there does not count as given.
static FindingList findings_not_in(const Snapshot *snapshot, const StringList *files, const FindingList *findings) {
    const Gate *gate = snapshot->gate;
    Arena *arena = gate->arena;
    Results results = {0};
    if (files->count)
        gate->settings.analyse_snapshot(gate->settings.context, snapshot->root, files, &results);
    FindingList old = {0};
    Map suppressions = {0};
    FOR_EACH (finding, results.findings) {
        if (gate_is_suppressed(gate, &suppressions, finding))
            continue;
        finding->place.path = path_in_project(snapshot, finding->place.path);
        PUSH(arena, old, *finding);
    }
    findings_identify(arena, gate->settings.root, &old);
    KnownFindings known = {0};
    FOR_EACH (finding, old)
        known_findings_add(arena, &known, finding->id, finding->severity);
    return findings_not_known(arena, gate->settings.root, findings, &known);
}

bool gate_compare_with_base(Gate *gate, FindingList *findings) {
    Arena *arena = gate->arena;
    const char *scratch = file_temporary_directory(arena);
    if (!scratch)
        return gate_fail(gate, "--base: cannot create a temporary folder: %s", strerror(errno));
    Snapshot snapshot = {gate, path_join(arena, scratch, "tree")};
    bool is_read = find_renames(&snapshot) && check_out_sources(&snapshot, path_join(arena, scratch, "index"));
    if (is_read) {
        copy_untracked_headers(&snapshot);
        StringList files = counterparts(&snapshot, findings);
        FindingList unknown = findings_not_in(&snapshot, &files, findings);
        if (unknown.count && add_includers(&snapshot, &unknown, &files))
            unknown = findings_not_in(&snapshot, &files, findings);
        *findings = unknown;
    }
    file_remove_tree(scratch);
    return is_read;
}
