#include "analyzer/cli/run/inputs.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/gate/gate.h"
#include "analyzer/cli/gate/gate_includes.h"
#include "analyzer/cli/options/option_table.h"
#include "analyzer/frontend/sources/kernel_holders.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Collector {
    Arena *arena;
    const Options *options;
    const CompileDatabase *database;
    Inputs inputs;
} Collector;

// A star crosses slashes, a folder's match covers what is under it, and "**/" may also stand for no folder at all.
bool glob_matches(Arena *arena, const char *glob, const char *path) {
    if (fnmatch(glob, path, FNM_LEADING_DIR) == 0)
        return true;
    for (const char *any = strstr(glob, "/**/"); any; any = strstr(any + 1, "/**/"))
        if (glob_matches(arena, arena_format(arena, "%.*s%s", (int)(any - glob), glob, any + strlen("/**")), path))
            return true;
    return false;
}

bool inputs_is_excluded(Arena *arena, const Options *options, const char *path) {
    FOR_EACH (glob, options->excludes) {
        if ((*glob)[0] == '/') {
            if (glob_matches(arena, *glob, path))
                return true;
            continue;
        }
        StringList names = string_split(arena, path_relative(arena, options->project_root, path), "/");
        FOR_EACH (name, names)
            if (fnmatch(*glob, *name, 0) == 0)
                return true;
    }
    return false;
}

static void add_problem(Collector *collector, const char *path, const char *cause) {
    const char *shown = path_inside(collector->options->working_directory, path);
    PUSH(collector->arena, collector->inputs.problems, arena_format(collector->arena, "%s: %s", shown, cause));
}

static void add_file(Collector *collector, const char *path) {
    const char *real = path_real(collector->arena, path), *cause = real ? NULL : strerror(errno);
    // A link may be excluded by its own name, and its target is tested with all the others.
    if (!string_equals(real, path) && inputs_is_excluded(collector->arena, collector->options, path))
        collector->inputs.excluded++;
    else if (real)
        PUSH(collector->arena, collector->inputs.files, real);
    else
        add_problem(collector, path, cause);
}

static void add_folder(Collector *collector, const char *folder);

// Links to folders are not followed, as git does not follow them.
static void add_entry(Collector *collector, const char *path) {
    struct stat status = {0};
    if (lstat(path, &status) != 0 && errno != EACCES)
        return;
    if (file_is_directory(path)) {
        if (S_ISDIR(status.st_mode) && !inputs_is_excluded(collector->arena, collector->options, path))
            add_folder(collector, path);
    } else if (has_cuda_suffix(path) ||
               (collector->database && compile_database_builds_as_cuda(collector->database, path))) {
        add_file(collector, path);
    } else {
        Holding holding = file_holding(path);
        if (holding == HOLDS_CHECKABLE_KERNELS)
            add_file(collector, path);
        else if (holding == HOLDS_OTHER_KERNELS && !inputs_is_excluded(collector->arena, collector->options, path))
            PUSH(collector->arena, collector->inputs.holders, path_resolve(collector->arena, "/", path));
    }
}

static bool is_in_repository(Arena *arena, const char *folder) {
    while (!file_exists(path_join(arena, folder, ".git"))) {
        if (string_equals(folder, "/"))
            return false;
        folder = path_directory(arena, folder);
    }
    return true;
}

// Git lists a submodule or nested clone as one entry, and add_entry goes into it. A hook's variables are removed
// because they would point there at the outer repository.
static bool add_listed_by_git(Collector *collector, const char *folder) {
    Arena *arena = collector->arena;
    ProcessResult listing = process_run(
        arena,
        &(ProcessRequest){.arguments = ARGUMENTS("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"),
                          .directory = folder,
                          .environment = ARGUMENTS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "LC_ALL=C")});
    if (listing.status != 0)
        return false;
    StringList names = split_at_nuls(arena, &listing.output);
    FOR_EACH (name, names) {
        const char *path = path_absolute(arena, folder, *name);
        if (!string_equals(path, folder))
            add_entry(collector, path);
    }
    StringList warnings = string_split(arena, text_string(&listing.errors), "\n");
    FOR_EACH (warning, warnings)
        if (strstr(*warning, "could not open directory"))
            add_problem(collector, folder, strstr(*warning, "could not"));
    return true;
}

static void add_folder(Collector *collector, const char *folder) {
    Arena *arena = collector->arena;
    if (is_in_repository(arena, folder) && add_listed_by_git(collector, folder))
        return;
    StringList names = {0};
    const char *error = file_list_directory(arena, folder, &names);
    if (error)
        add_problem(collector, folder, error);
    FOR_EACH (name, names)
        if (!string_equals(*name, ".git"))
            add_entry(collector, path_join(arena, folder, *name));
}

static const char *command_suggestion(Arena *arena, const char *word) {
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(command_specs) && command_specs[i].name; i++)
        PUSH(arena, names, command_specs[i].name);
    return strpbrk(word, "./") ? "" : name_suggestion(arena, "cusynccheck ", word, &names);
}

static void add_argument(Collector *collector, const char *argument) {
    Arena *arena = collector->arena;
    const char *directory = collector->options->working_directory;
    const char *real = path_real(arena, argument);
    if (!real) {
        const char *cause = strerror(errno);
        if (*argument && inputs_is_excluded(arena, collector->options, path_absolute(arena, directory, argument)))
            collector->inputs.excluded++;
        else
            add_problem(collector, *argument ? argument : "''",
                        arena_format(arena, "%s%s", cause, command_suggestion(arena, argument)));
        return;
    }
    PUSH(arena, collector->inputs.paths, real);
    if (file_is_directory(real)) {
        add_folder(collector, real);
    } else {
        const char *folder = path_resolve(arena, directory, path_directory(arena, argument));
        add_file(collector, path_join(arena, folder, path_name(argument)));
    }
}

// Every shard sorts the same list and takes every Nth file, so they agree without talking.
Inputs inputs_collect(Arena *arena, const Options *options, const CompileDatabase *database) {
    Collector collector = {arena, options, database};
    FOR_EACH (argument, options->arguments)
        add_argument(&collector, *argument);
    Inputs inputs = collector.inputs;
    StringList found = inputs.files;
    if (options->with_includers)
        found = gate_add_includers(arena, options->project_root, database, &found);
    string_list_sort_unique(&found);
    string_list_sort_unique(&inputs.paths);
    string_list_sort_unique(&inputs.holders);
    string_list_sort_unique(&inputs.problems);
    inputs.files = (StringList){0};
    size_t position = 0;
    FOR_EACH (path, found) {
        if (inputs_is_excluded(arena, options, *path))
            inputs.excluded++;
        else if (position++ % (size_t)options->shard_count == (size_t)options->shard - 1)
            PUSH(arena, inputs.files, *path);
    }
    return inputs;
}
