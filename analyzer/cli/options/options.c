// The command line is split first, since it names the command and the configuration file. Then the file is applied,
// the command line over it, and what neither gave is found or defaulted.
#include "analyzer/cli/options/options.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/source_text.h"
#include "analyzer/cli/options/change_guard.h"
#include "analyzer/cli/options/destinations.h"
#include "analyzer/cli/options/option_table.h"
#include "analyzer/frontend/sources/compile_database.h"
#include "rules/registry.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The sanitizers make the same analysis several times slower.
#ifdef __SANITIZE_ADDRESS__
enum { SLOWDOWN = 4 };
#else
enum { SLOWDOWN = 1 };
#endif

enum { DEFAULT_CACHE_MIB = 2048, DEFAULT_SECONDS = 25 * SLOWDOWN, DEFAULT_MEMORY_MIB = 4096 };
// What getopt_long returns for a positional argument, and for the first long option.
enum { POSITIONAL = 1, FIRST_LONG_OPTION = 256 };

typedef struct GivenOption {
    const OptionSpec *spec;
    const char *value;
} GivenOption;

typedef struct CommandLine {
    VECTOR(GivenOption) given;
    StringList positional;
    StringList after_dashes;
} CommandLine;

static const char *value_given(const CommandLine *line, const char *name) {
    const char *value = NULL;
    FOR_EACH (given, line->given)
        if (string_equals(given->spec->name, name))
            value = given->value;
    return value;
}

static const struct option *describe_to_getopt(Arena *arena, Text *letters) {
    VECTOR(struct option) long_options = {0};
    text_append(letters, "-:");
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        int takes_value = spec->value_name ? required_argument : no_argument;
        if (string_equals(spec->name, "color"))
            takes_value = optional_argument;
        PUSH(arena, long_options,
             (struct option){spec->name, takes_value, NULL, FIRST_LONG_OPTION + (int)(spec - option_specs)});
        if (spec->letter)
            text_format(letters, "%c%s", spec->letter, spec->value_name ? ":" : "");
    }
    PUSH(arena, long_options, (struct option){0});
    return long_options.items;
}

static const char *describe_bad_option(Arena *arena, const char *word, int code) {
    const char *written = arena_strndup(arena, word, strcspn(word, "="));
    const char *name = written + strspn(written, "-");
    if (code == ':')
        return arena_format(arena, "%s needs a value", written);
    if (string_starts_with(word, "--") && name[0] && name[1] && option_find(name))
        return arena_format(arena, "%s takes no value", written);
    bool is_long = string_starts_with(word, "--");
    // With one dash, a word that only resembles an option is more likely a compiler's flag, as -include and -g are.
    const char *suggestion = is_long || option_find(name) ? option_suggestion(arena, "--", name) : "";
    if (!*suggestion)
        suggestion = is_long ? "; see --help" : "; compiler flags go after --";
    return arena_format(arena, "unknown option '%s'%s", written, suggestion);
}

// getopt_long accepts abbreviations, which a later option would break.
static const OptionSpec *spec_for(Arena *arena, const char *word, int code) {
    if (code < FIRST_LONG_OPTION)
        return option_find((const char[]){(char)code, '\0'});
    const OptionSpec *spec = &option_specs[code - FIRST_LONG_OPTION];
    return string_equals(arena_strndup(arena, word + 2, strcspn(word + 2, "=")), spec->name) ? spec : NULL;
}

static bool is_color_choice(const char *word) {
    return string_equals(word, "auto") || string_equals(word, "always") || string_equals(word, "never");
}

static const char *split_command_line(Arena *arena, int count, char **words, CommandLine *line) {
    Text letters = {.arena = arena};
    const struct option *long_options = describe_to_getopt(arena, &letters);
    optind = 0;
    for (int at = 1, code; (code = getopt_long(count, words, text_string(&letters), long_options, NULL)) != -1;
         at = optind) {
        if (code == POSITIONAL) {
            PUSH(arena, line->positional, optarg);
            continue;
        }
        const OptionSpec *spec = spec_for(arena, words[at], code);
        if (!spec)
            return describe_bad_option(arena, words[at], code);
        const char *value = spec->value_name ? optarg : "true";
        if (!value)
            value = optind < count && is_color_choice(words[optind]) ? words[optind++] : "always";
        PUSH(arena, line->given, (GivenOption){spec, value});
    }
    for (int at = optind; at < count; at++)
        PUSH(arena, line->after_dashes, words[at]);
    return NULL;
}

// A line in a header is seen through the sources that follow it, or else through the header alone.
static const char *read_question(Arena *arena, Options *options) {
    StringList *arguments = &options->arguments;
    const char *place = arguments->count ? arguments->items[0] : "", *colon = strrchr(place, ':');
    char *end = NULL;
    unsigned long line = colon && isdigit((unsigned char)colon[1]) ? strtoul(colon + 1, &end, 10) : 0;
    if (!line || *end || line > INT_MAX)
        return "usage: cusynccheck why [OPTION]... FILE:LINE [SOURCE...]; see --help";
    arguments->items[0] = arena_strndup(arena, place, (size_t)(colon - place));
    options->why_path = path_real(arena, arguments->items[0]);
    if (!options->why_path)
        return arena_format(arena, "%s: %s", arguments->items[0], strerror(errno));
    if (arguments->count > 1)
        *arguments = (StringList){arguments->items + 1, arguments->count - 1, arguments->count - 1};
    options->why_line = (unsigned)line;
    options->command = COMMAND_CHECK;
    return NULL;
}

static const char *choose_command(Arena *arena, const CommandLine *line, Options *options) {
    options->arguments = line->positional;
    for (size_t i = 0; i < COUNT_OF(command_specs) && line->positional.count; i++) {
        if (string_equals(command_specs[i].name, line->positional.items[0])) {
            options->command = (Command)i;
            options->arguments = (StringList){0};
            for (size_t at = 1; at < line->positional.count; at++)
                PUSH(arena, options->arguments, line->positional.items[at]);
        }
    }
    if (value_given(line, "help") || value_given(line, "version")) {
        options->command = value_given(line, "help") ? COMMAND_HELP : COMMAND_VERSION;
        return NULL;
    }
    const char *error = options->command == COMMAND_WHY ? read_question(arena, options) : NULL;
    if (error)
        return error;
    if (options->command != COMMAND_CHECK && options->command != COMMAND_DOCTOR)
        string_list_extend(arena, &options->arguments, &line->after_dashes);

    const CommandSpec *command = &command_specs[options->command];
    FOR_EACH (given, line->given)
        if (!option_applies_to(given->spec, options->command))
            return arena_format(arena, "--%s is not an option of `%s`", given->spec->name, command->name);
    int count = (int)options->arguments.count;
    if (count < command->least_operands || (command->most_operands != ANY_NUMBER && count > command->most_operands))
        return arena_format(arena, "usage: cusynccheck %s [OPTION]...%s%s; see --help", command->name,
                            *command->operands ? " " : "", command->operands);
    return NULL;
}

// Looking for .git costs less than running git, and works where git refuses a clone that belongs to someone else.
static const char *find_project_root(Arena *arena, const char *directory) {
    for (const char *folder = directory;; folder = path_directory(arena, folder)) {
        if (file_is_regular(path_join(arena, folder, ".git")) || file_exists(path_join(arena, folder, ".git/HEAD")))
            return folder;
        if (string_equals(folder, "/"))
            return directory;
    }
}

static const char *parse_configuration(Arena *arena, const char *path, const char *name, Configuration *configuration) {
    Text bytes;
    SourceText text;
    const char *cause = file_read(arena, path, &bytes);
    if (!cause)
        cause = source_text_decode(arena, bytes.bytes, bytes.length, &text);
    return cause ? arena_format(arena, "%s: %s", name, cause)
                 : configuration_parse(arena, name, text.bytes, configuration);
}

static const char *read_configuration(Arena *arena, const CommandLine *line, Options *options) {
    const char *named = value_given(line, "config"), *base = value_given(line, "base");
    const char *path = named ? path_absolute(arena, options->working_directory, named)
                             : path_join(arena, options->project_root, ".cusynccheck.ini");
    const char *name = path_inside(options->working_directory, path);
    Configuration configuration = {0};
    options->configuration_path = named || file_exists(path) ? path : NULL;
    const char *error = options->configuration_path ? parse_configuration(arena, path, name, &configuration) : NULL;
    StringList bases = configuration_values(arena, &configuration, "base");
    base = base || !bases.count ? base : bases.items[bases.count - 1];
    if (!error && base && options->command == COMMAND_CHECK)
        guard_configuration(arena, base, path, &configuration, options);
    return error ? error : configuration_apply(arena, name, &configuration, options);
}

// Rules and targets that are chosen on the command line replace the file's choice. Other lists add to the file's.
static const char *apply_command_line(Arena *arena, const CommandLine *line, Options *options) {
    CompilerFlags configured = options->compiler;
    options->compiler = (CompilerFlags){0};
    if (value_given(line, "select"))
        options->selected = options->ignored = (StringList){0};
    FOR_EACH (given, line->given) {
        Setting setting = {arena, options, given->spec, given->value, options->working_directory};
        const char *error = given->spec->apply ? given->spec->apply(&setting) : NULL;
        if (error)
            return arena_format(arena, "--%s: %s", given->spec->name, error);
    }
    const char *error = NULL;
    if (options->command == COMMAND_CHECK || options->command == COMMAND_DOCTOR)
        error = flags_translate(arena, &line->after_dashes, options->working_directory, &options->compiler);
    options->compiler.flags = flags_combine(arena, &options->compiler.flags, &configured.flags);
    if (!options->compiler.architectures.count)
        options->compiler.architectures = configured.architectures;
    return error;
}

static bool wants_color(const Options *options) {
    const char *no_color = getenv("NO_COLOR");
    if (options->color != COLOR_AUTO)
        return options->color == COLOR_ALWAYS;
    return !(no_color && *no_color) && !options->output && isatty(STDOUT_FILENO) &&
           !string_equals(getenv("TERM"), "dumb");
}

static int core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

static const char *prepare_for_checking(Arena *arena, Options *options) {
    FOR_EACH (rule, options->catalogue)
        if ((!options->selected.count || string_list_contains(&options->selected, rule->id)) &&
            !string_list_contains(&options->ignored, rule->id))
            PUSH(arena, options->rules, rule->id);
    const char *step_summary = getenv("GITHUB_STEP_SUMMARY");
    if (!options->job_summary && options->format == FORMAT_GITHUB && step_summary && *step_summary)
        options->job_summary = path_absolute(arena, options->working_directory, step_summary);
    if (options->no_compile_database)
        options->compile_database = NULL;
    else if (!options->compile_database)
        options->compile_database = compile_database_find(arena, options->project_root);
    else if (!file_is_regular(options->compile_database))
        options->compile_database = path_join(arena, options->compile_database, "compile_commands.json");
    if (!toolkit_find(arena, options->cuda_path, &options->toolkit))
        return arena_format(arena, "--cuda-path: %s is no CUDA Toolkit: it lacks include/cuda_runtime.h or include/crt",
                            options->cuda_path);
    return NULL;
}

const char *options_read(Arena *arena, int argument_count, char **arguments, Options *options) {
    *options = (Options){.catalogue = rules_catalogue(arena),
                         .shard = 1,
                         .shard_count = 1,
                         .fail_on = FAIL_ON_WARNING,
                         .jobs = core_count(),
                         .cache_size = DEFAULT_CACHE_MIB,
                         .time_limit = DEFAULT_SECONDS,
                         .memory_limit = DEFAULT_MEMORY_MIB};
    CommandLine line = {0};
    const char *error = split_command_line(arena, argument_count, arguments, &line);
    if (!error)
        error = choose_command(arena, &line, options);
    Command command = options->command;
    if (error || command == COMMAND_HELP || command == COMMAND_VERSION)
        return error;

    options->working_directory = path_current_directory(arena);
    if (!options->working_directory)
        return arena_format(arena, "the current folder: %s", strerror(errno));
    options->project_root = find_project_root(arena, options->working_directory);
    if (command != COMMAND_RULES && command != COMMAND_EXPLAIN)
        error = read_configuration(arena, &line, options);
    Options configured = *options;
    if (!error)
        error = apply_command_line(arena, &line, options);
    options->use_color = wants_color(options);
    options->dump_ir |= options->why_path != NULL;
    // A report file that the configuration names is not for this answer.
    options->output = options->why_path && !value_given(&line, "output") ? NULL : options->output;
    if (!error && (command == COMMAND_CHECK || command == COMMAND_DOCTOR))
        error = prepare_for_checking(arena, options);
    if (!error && value_given(&line, "changed") && !options->base)
        error = "--changed needs --base, the revision to compare with";
    // The configuration's `builtin` is meant for checks, and leaves repro to find nvcc.
    if (!error && command == COMMAND_REPRO && string_equals(value_given(&line, "cuda-path"), "builtin"))
        error = "--cuda-path builtin has no nvcc, which repro needs; name a toolkit's folder";
    if (!error)
        error = destinations_check(arena, &configured, options);
    if (!error && options->base && command == COMMAND_CHECK)
        guard_files(arena, options);
    return error;
}
