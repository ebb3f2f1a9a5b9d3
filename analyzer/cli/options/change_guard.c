#include "analyzer/cli/options/change_guard.h"

#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/base/source_text.h"

#include <string.h>

typedef enum Power {
    HARMLESS,
    TAKES_CONTROL,      // writes files, chooses a program, or makes every run pass
    LOOSENS_IF_ADDED,   // a value more
    LOOSENS_IF_DROPPED, // a value fewer, where none means all
    LOOSENS_IF_LAXER,
    ALTERS_READING, // so that code may go unread, or be read wrongly
} Power;

static bool is_among(Arena *arena, const char *name, const char *names) {
    StringList list = string_split(arena, names, " ");
    return string_list_contains(&list, name);
}

// An option that is listed nowhere is named whenever it changes, so that a new one is not overlooked.
static Power power_of(Arena *arena, const char *option) {
    static const char *const options[] = {
        [HARMLESS] = "format color quiet verbose stats jobs no-cache cache-size no-db no-edits base changed",
        [TAKES_CONTROL] = "output db write-baseline dump-ir dump-trace fix diff cuda-path",
        [LOOSENS_IF_ADDED] = "ignore exclude baseline shard",
        [LOOSENS_IF_DROPPED] = "select",
        [LOOSENS_IF_LAXER] = "fail-on strict",
    };
    for (Power power = 0; power < COUNT_OF(options); power++)
        if (is_among(arena, option, options[power]))
            return power;
    return ALTERS_READING;
}

// NULL for a revision that git does not know, which the gate reports.
static const char *commit_of(Arena *arena, const char *root, const char *revision) {
    return process_output(arena, root,
                          ARGUMENTS("git", "rev-parse", "--quiet", "--verify", "--end-of-options",
                                    arena_format(arena, "%s^{commit}", revision)));
}

// As much of it as can be read: a change may be there to mend it.
static Configuration configuration_at(Arena *arena, const char *root, const char *commit, const char *name) {
    const char *request = arena_format(arena, "%s:%s\n", commit, name);
    ProcessResult git =
        process_run(arena, &(ProcessRequest){ARGUMENTS("git", "cat-file", "--batch=%(objecttype)", "--follow-symlinks"),
                                             root, .input = request, .input_size = strlen(request)});
    static const char heading[] = "blob\n";
    Configuration configuration = {0};
    SourceText text;
    // Git adds a line end after the content.
    if (string_starts_with(text_string(&git.output), heading) && git.output.length >= sizeof heading &&
        !source_text_decode(arena, git.output.bytes + strlen(heading), git.output.length - sizeof heading, &text))
        configuration_parse(arena, name, text.bytes, &configuration);
    return configuration;
}

static StringList items_of(Arena *arena, const StringList *values) {
    return string_split(arena, string_join(arena, values, ","), ", \t");
}

static bool has_item_beyond(Arena *arena, const StringList *values, const StringList *others) {
    StringList items = items_of(arena, values), other_items = items_of(arena, others);
    FOR_EACH (item, items)
        if (!string_list_contains(&other_items, *item))
            return true;
    return false;
}

static Options with_values(Arena *arena, const OptionSpec *spec, const StringList *values) {
    Options options = {.fail_on = FAIL_ON_WARNING};
    FOR_EACH (value, *values)
        spec->apply(&(Setting){arena, &options, spec, *value});
    return options;
}

static bool is_looser(Arena *arena, const OptionSpec *spec, const StringList *before, const StringList *now) {
    Power power = power_of(arena, spec->name);
    if (power == LOOSENS_IF_LAXER) {
        Options old = with_values(arena, spec, before), new = with_values(arena, spec, now);
        return new.fail_on > old.fail_on || new.strict < old.strict;
    }
    if (power == LOOSENS_IF_DROPPED)
        return now->count && (!before->count || has_item_beyond(arena, before, now));
    return power == LOOSENS_IF_ADDED && has_item_beyond(arena, now, before);
}

static void take_from(Arena *arena, const Configuration *base, const OptionSpec *spec, Configuration *configuration) {
    Configuration kept = {0};
    FOR_EACH (entry, *configuration)
        if (entry->spec != spec)
            PUSH(arena, kept, *entry);
    FOR_EACH (entry, *base)
        if (entry->spec == spec)
            PUSH(arena, kept, *entry);
    *configuration = kept;
}

static const char *as_setting(Arena *arena, const char *option, const StringList *values) {
    return values->count ? arena_format(arena, "`%s = %s`", option, string_join(arena, values, ", "))
                         : arena_format(arena, "no `%s`", option);
}

void guard_configuration(Arena *arena, const char *revision, const char *path, Configuration *configuration,
                         Options *options) {
    const char *root = options->project_root;
    path = path_join(arena, path_resolve(arena, root, path_directory(arena, path)), path_name(path));
    const char *commit = path_is_under(root, path) ? commit_of(arena, root, revision) : NULL;
    if (!commit)
        return;
    const char *name = path_inside(root, path);
    Configuration base = configuration_at(arena, root, commit, name);
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        StringList before = configuration_values(arena, &base, spec->name);
        StringList now = configuration_values(arena, configuration, spec->name);
        const char *was = as_setting(arena, spec->name, &before), *is = as_setting(arena, spec->name, &now);
        if (string_equals(was, is))
            continue;
        Power power = power_of(arena, spec->name);
        const char *effect = NULL;
        if (power == TAKES_CONTROL && now.count) {
            take_from(arena, &base, spec, configuration);
            effect = "is ignored: under --base, only the command line or the base revision can set it";
        } else if (power == ALTERS_READING) {
            effect = "changes what the gate reads";
        } else if (is_looser(arena, spec, &before, &now)) {
            effect = "loosens the gate";
        }
        if (effect)
            PUSH(arena, options->gate_notices,
                 arena_format(arena, "%s: %s, where %s has %s, %s", name, is, revision, was, effect));
    }
}

// Compares the index if `is_staged`, and else the work tree. Each line of git's answer opens with the number of lines
// added, or with "-" for a binary file.
static bool has_gained_content(Arena *arena, const char *root, const char *commit, bool is_staged, const char *path) {
    const char *real = path ? path_resolve(arena, root, path) : NULL;
    if (!real || !path_is_under(root, real))
        return false;
    const char *counts =
        process_output(arena, root,
                       ARGUMENTS("git", "--literal-pathspecs", "diff-index", "--numstat", "--diff-filter=d",
                                 is_staged ? "--cached" : "--no-renames", commit, "--", real));
    StringList lines = string_split(arena, counts ? counts : "", "\n");
    FOR_EACH (line, lines)
        if (**line != '0')
            return true;
    return false;
}

void guard_files(Arena *arena, Options *options) {
    const char *root = options->project_root, *commit = commit_of(arena, root, options->base);
    if (!commit)
        return;
    const char *database = options->database ? options->database : path_join(arena, root, DEFAULT_DATABASE_FOLDER);
    if (!options->no_database && has_gained_content(arena, root, commit, true, database)) {
        options->no_database = true;
        PUSH(arena, options->gate_notices,
             arena_format(arena, "%s: the change brings a database, whose verdicts could hide findings; it is not used",
                          path_inside(root, database)));
    }
    if (has_gained_content(arena, root, commit, false, options->baseline))
        PUSH(arena, options->gate_notices,
             arena_format(arena, "%s: has entries that %s lacks, which loosens the gate",
                          path_inside(root, options->baseline), options->base));
    if (has_gained_content(arena, root, commit, false, options->compile_database))
        PUSH(arena, options->gate_notices,
             arena_format(arena, "%s: differs from %s, which changes what the gate reads",
                          path_inside(root, options->compile_database), options->base));
}
