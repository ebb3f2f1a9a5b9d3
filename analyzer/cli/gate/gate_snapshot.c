// Copies the sources of the base revision, and of its submodules at the commits that it records, to a scratch folder.
// Git is asked only through commands that write nothing to a repository, its index or its work tree.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"

#include <stdio.h>
#include <string.h>

// Settings that would make git skip files, run hooks or write beside the scratch index.
#define PLAIN_GIT                                                                                                      \
    "git", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c",       \
        "core.hooksPath=/dev/null", "-c", "submodule.recurse=false"

typedef struct Snapshot {
    Gate *gate;
    const char *root, *index;
    StringList *files;
    StringList tracked; // today
    Map read_today;
} Snapshot;

static const char *path_in_copy(const Snapshot *snapshot, const char *path) {
    return path_absolute(snapshot->gate->arena, snapshot->root, path_inside(snapshot->gate->settings.root, path));
}

// A hook's variables would lead git from a submodule back to the outer repository.
static ProcessResult run_git(const Snapshot *snapshot, const char *repository, ProcessRequest request) {
    Arena *arena = snapshot->gate->arena;
    const char *index = arena_format(arena, "GIT_INDEX_FILE=%s", snapshot->index);
    request.directory = repository;
    request.environment = string_equals(repository, snapshot->gate->settings.root)
                              ? ARGUMENTS(index)
                              : ARGUMENTS(index, "GIT_DIR", "GIT_WORK_TREE");
    return process_run(arena, &request);
}

static bool has_succeeded(const Gate *gate, const ProcessResult *git) {
    const char *errors = text_string(&git->errors);
    return git->status == 0 || gate_fail(gate, "--base %s: git cannot read that revision: %.*s",
                                         gate->settings.base_revision, (int)strcspn(errors, "\n"), errors);
}

static bool is_used_today(const Snapshot *snapshot, const char *submodule) {
    FOR_EACH (path, snapshot->tracked)
        if (path_is_under(submodule, *path) && has_source_suffix(*path)) {
            StringList includers = gate_includers(snapshot->gate, *path);
            PUSH(snapshot->gate->arena, includers, *path);
            FOR_EACH (includer, includers)
                if (gate_was_analysed(snapshot->gate, *includer))
                    return true;
        }
    return false;
}

static bool copy_repository(Snapshot *snapshot, const char *repository, const char *commit);

static bool copy_submodule(Snapshot *snapshot, const char *submodule, const char *commit) {
    Gate *gate = snapshot->gate;
    if (!file_exists(path_join(gate->arena, submodule, ".git")))
        return true;
    if (run_git(snapshot, submodule, (ProcessRequest){ARGUMENTS("git", "cat-file", "-e", commit)}).status == 0)
        return copy_repository(snapshot, submodule, commit);
    const char *name = gate_shown_path(gate, submodule);
    return !is_used_today(snapshot, submodule) ||
           gate_fail(
               gate,
               "--base %s: the submodule %s lacks the commit that this revision uses; run `git -C %s fetch origin "
               "%s`, or check out with `fetch-depth: 0` on GitHub",
               gate->settings.base_revision, name, name, commit);
}

// Takes what may be source, and leaves the models and data sets that such repositories also hold.
static bool copy_repository(Snapshot *snapshot, const char *repository, const char *commit) {
    Gate *gate = snapshot->gate;
    Arena *arena = gate->arena;
    (void)remove(snapshot->index);
    ProcessResult git = run_git(snapshot, repository, (ProcessRequest){ARGUMENTS(PLAIN_GIT, "read-tree", commit)});
    if (git.status == 0)
        git = run_git(snapshot, repository, (ProcessRequest){ARGUMENTS(PLAIN_GIT, "ls-files", "-z", "--stage")});
    if (!has_succeeded(gate, &git))
        return false;
    // Each is "MODE HASH STAGE\tNAME".
    StringList entries = split_at_nuls(arena, &git.output), submodules = {0};
    Text wanted = {.arena = arena};
    FOR_EACH (entry, entries) {
        const char *name = strchr(*entry, '\t') + 1, *path = path_join(arena, repository, name);
        if (string_starts_with(*entry, "160000 ")) {
            PUSH(arena, submodules, *entry);
        } else if (has_source_suffix(path) || map_get_string(&snapshot->read_today, path)) {
            text_append_bytes(&wanted, name, strlen(name) + 1);
            PUSH(arena, *snapshot->files, path_in_copy(snapshot, path));
        }
    }
    const char *prefix = arena_format(arena, "--prefix=%s/", path_in_copy(snapshot, repository));
    git = run_git(snapshot, repository,
                  (ProcessRequest){ARGUMENTS(PLAIN_GIT, "checkout-index", prefix, "-z", "--stdin"),
                                   .input = wanted.bytes, .input_size = wanted.length});
    bool is_copied = has_succeeded(gate, &git);
    FOR_EACH (entry, submodules)
        is_copied = is_copied && copy_submodule(snapshot, path_join(arena, repository, strchr(*entry, '\t') + 1),
                                                string_split(arena, *entry, " ").items[1]);
    return is_copied;
}

// Generated headers are in no revision, so today's stand in for them.
static void copy_untracked_headers(const Snapshot *snapshot) {
    const Gate *gate = snapshot->gate;
    Arena *arena = gate->arena;
    Map is_tracked = {0};
    FOR_EACH (path, snapshot->tracked)
        map_put_string(arena, &is_tracked, *path, *path);
    FOR_EACH (path, gate->project_files) {
        if (map_get_string(&is_tracked, *path) || gate_was_analysed(gate, *path))
            continue;
        const char *copy = path_resolve(arena, snapshot->root, path_in_copy(snapshot, *path));
        Text content;
        if (path_is_under(snapshot->root, copy) && !file_exists(copy) && !file_read(arena, *path, &content) &&
            !file_make_directories(path_directory(arena, copy)))
            file_write_atomic(copy, content.bytes, content.length);
    }
}

bool gate_copy_base(Gate *gate, const char *folder, const char *index, StringList *files) {
    Snapshot snapshot = {gate, folder, index, files, project_tracked_files(gate->arena, gate->settings.root)};
    FOR_EACH (path, gate->project_files)
        map_put_string(gate->arena, &snapshot.read_today, *path, *path);
    if (!copy_repository(&snapshot, gate->settings.root, gate->base_commit))
        return false;
    copy_untracked_headers(&snapshot);
    return true;
}
