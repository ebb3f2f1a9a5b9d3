#include "analyzer/cli/options/destinations.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/gate/gate_includes.h"
#include "analyzer/cli/options/option_table.h"

#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_in_work_tree(const char *root, const char *path) {
    return path_is_under(root, path) && !strstr(path + strlen(root), "/.git/") && !string_ends_with(path, "/.git");
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

// Git calls no tracked file ignored, so such a link is the user's own, as `build` may be.
static bool is_ignored(Arena *arena, const char *root, const char *path) {
    return process_output(arena, root, ARGUMENTS("git", "check-ignore", "-q", "--", path)) != NULL;
}

// The link in the tree through which `path` leads out of it, or to nowhere. NULL if there is none.
static const char *link_leading_out(Arena *arena, const char *root, const char *path) {
    StringList names = string_split(arena, path, "/");
    const char *reached = "/";
    FOR_EACH (name, names) {
        const char *next = path_join(arena, reached, *name), *real = path_real(arena, next);
        if (path_is_under(root, reached) && is_link(next) && (!real || !is_in_work_tree(root, real)) &&
            !is_ignored(arena, root, next))
            return next;
        if (!real)
            break;
        reached = real;
    }
    return NULL;
}

static const char *refuse_link(Arena *arena, const Options *options, const char *path) {
    const char *link = path ? link_leading_out(arena, options->project_root, path) : NULL;
    return link ? arena_format(arena,
                               "%s is a link that leads out of the project, so nothing is written through it; name the "
                               "real path, or have git ignore the link",
                               path_inside(options->working_directory, link))
                : NULL;
}

// Whether the file is empty, or opens as one of our output formats does.
static bool is_report(Arena *arena, const char *path) {
    static const char pattern[] = "^((\x1b[^\n]*)?[^\n]*:[0-9]+:[0-9]+:[^\n]*(note|warning|error):[^\n]*\\[[a-z-]+]"
                                  "|[{]\n  \"version\": 1,\n  \"findings\""
                                  "|[{]\n  \"[$]schema\"[^]]*\"name\": \"cusynccheck\""
                                  "|\\[]\n$|\\[\n  [{]\n    \"type\": \"issue\",\n    \"check_name\""
                                  "|::[a-z]+ [^\n]*title=cusynccheck|## cusynccheck)";
    Text content;
    regex_t expression;
    if (file_read(arena, path, &content) || regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    enum { OPENING_BYTES = 4096 };
    bool is_ours = !content.length ||
                   regexec(&expression, arena_strndup(arena, content.bytes, strnlen(content.bytes, OPENING_BYTES)), 0,
                           NULL, 0) == 0;
    regfree(&expression);
    return is_ours;
}

// A file that is named for checking is a source whatever its suffix.
static const char *refuse_source(Arena *arena, const Options *options, const char *path) {
    const char *real = path && file_is_regular(path) ? path_real(arena, path) : NULL;
    if (!real)
        return NULL;
    bool is_source = *path_suffix(real) && has_source_suffix(real);
    FOR_EACH (argument, options->arguments)
        is_source |= options->command == COMMAND_CHECK && string_equals(path_real(arena, *argument), real);
    return is_source && !is_report(arena, real)
               ? arena_format(arena, "%s is a source file, and is left as it is; name another file to write to",
                              path_inside(options->working_directory, path))
               : NULL;
}

// The database and the baseline refuse a file that is not of their kind themselves.
static const char *refuse_configured(Arena *arena, const Options *options, const char *key, const char *path) {
    const char *real = path_resolve(arena, options->project_root, path), *fault = NULL;
    struct stat status;
    bool is_file = stat(real, &status) == 0 && S_ISREG(status.st_mode);
    bool is_stream = string_equals(path, "/dev/stdout") || string_equals(path, "/dev/stderr");
    if (strstr(real, "/.git/"))
        fault = "is git's own";
    else if (is_file && !is_stream && !path_is_under(options->project_root, real) && status.st_uid != geteuid())
        fault = "belongs to another user";
    else if (is_file && !is_stream && string_equals(key, "output") && !options->dump_ir && !is_report(arena, real))
        fault = "holds something other than a report of ours";
    else if (is_file && !is_stream && string_equals(key, "output") && options->dump_ir && status.st_size)
        fault = "exists";
    return fault ? arena_format(arena, "%s: %s = %s: that file %s, and is left as it is; only --%s can replace it",
                                path_inside(options->working_directory, options->configuration_path), key,
                                path_inside(options->project_root, path), fault, key)
                 : NULL;
}

static const char *refuse_toolkit(Arena *arena, const Options *options) {
    const char *root = options->project_root, *folder = options->cuda_path;
    if (*folder != '/')
        return NULL;
    const char *paths[] = {folder, path_resolve(arena, root, folder),
                           path_resolve(arena, root, path_join(arena, folder, "bin/nvcc"))};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (path_is_under(root, paths[i]) && !is_ignored(arena, root, paths[i]))
            return arena_format(
                arena, "%s: cuda-path = %s: an nvcc inside the project is run only if --cuda-path names it",
                path_inside(options->working_directory, options->configuration_path), path_inside(root, folder));
    return NULL;
}

const char *destinations_check(Arena *arena, const Options *configured, Options *options) {
    if (options->command == COMMAND_REPRO && options->cuda_path && options->cuda_path == configured->cuda_path)
        return refuse_toolkit(arena, options);
    bool is_checking = options->command == COMMAND_CHECK;
    const char *database =
        options->database ? options->database : path_join(arena, options->project_root, DEFAULT_DATABASE);
    if (options->no_database || options->command == COMMAND_DOCTOR ||
        !option_applies_to(option_find("db"), options->command))
        database = NULL;
    const char *error = refuse_link(arena, options, database);
    // Nobody asked for the default database, so a check goes on without it.
    if (error && is_checking && !options->database) {
        PUSH(arena, options->gate_notices, arena_format(arena, "%s. This run is not stored", error));
        options->no_database = true;
        error = database = NULL;
    }
    const char *page = options->command == COMMAND_REPORT && database && !options->output
                           ? path_join(arena, path_directory(arena, database), "report.html")
                           : NULL;
    const struct {
        const char *key, *path, *configured_path;
    } files[] = {{"output", options->output ? options->output : page, configured->output},
                 {"write-baseline", is_checking ? options->write_baseline : NULL, configured->write_baseline},
                 {"db", database, configured->database},
                 {"job-summary", options->job_summary}};
    error = error ? error : refuse_source(arena, options, options->output);
    error = error ? error : refuse_source(arena, options, options->job_summary);
    for (size_t i = 0; !error && i < COUNT_OF(files); i++) {
        error = refuse_link(arena, options, files[i].path);
        if (!error && files[i].path && files[i].path == files[i].configured_path)
            error = refuse_configured(arena, options, files[i].key, files[i].path);
    }
    return error;
}
