#include "analyzer/cli/options/option_table.h"

#include "analyzer/base/path.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const CommandSpec command_specs[] = {
    [COMMAND_CHECK] = {"check", "PATH... [-- COMPILER-FLAG...]", 1, ANY_NUMBER,
                       "check files and folders (the default)"},
    [COMMAND_FINDINGS] = {"findings", "", 0, 0, "list the stored findings"},
    [COMMAND_SHOW] = {"show", "ID", 1, 1, "one finding with its source, witness and history"},
    [COMMAND_TRIAGE] = {"triage", "ID... VERDICT", 1, ANY_NUMBER,
                        "mark as confirmed, false-positive, intended or unreviewed"},
    [COMMAND_RUNS] = {"runs", "", 0, 0, "list the stored runs"},
    [COMMAND_DIFF] = {"diff", "RUN RUN", 2, 2, "what appeared and what was fixed between two runs"},
    [COMMAND_REPORT] = {"report", "", 0, 0, "write the database as one web page"},
    [COMMAND_MERGE] = {"merge", "DB...", 1, ANY_NUMBER, "fold other databases into this one"},
    [COMMAND_WHY] = {"why", "FILE:LINE [SOURCE...]", 1, ANY_NUMBER, "what was checked on a line, and what orders it"},
    [COMMAND_RULES] = {"rules", "", 0, 0, "list the rules"},
    [COMMAND_EXPLAIN] = {"explain", "RULE", 1, 1, "print a rule's page"},
    [COMMAND_REPRO] = {"repro", "[RULE...]", 0, ANY_NUMBER, "build the rules' GPU programs with nvcc and run them"},
    [COMMAND_DOCTOR] = {"doctor", "", 0, 0, "show the libclang, toolkit, configuration and cache in use"},
    [COMMAND_HELP] = {"help", "", 0, ANY_NUMBER, "print this help"},
    [COMMAND_VERSION] = {NULL, "", 0, ANY_NUMBER},
};

static void *field_of(const Setting *setting) {
    return (char *)setting->options + setting->spec->field;
}

static const char *expected(const Setting *setting, const char *what) {
    return arena_format(setting->arena, "expected %s, not '%s'", what, setting->value);
}

// The position of the value among the blank-separated `names`, or -1.
static int choose(const Setting *setting, const char *names) {
    StringList list = string_split(setting->arena, names, " ");
    for (size_t i = 0; i < list.count; i++)
        if (strcasecmp(list.items[i], setting->value) == 0)
            return (int)i;
    return -1;
}

// Reads a positive number that fits, and moves *text past it and the blanks around it.
static bool read_number(const char **text, int64_t most, int64_t *number) {
    const char *start = *text + strspn(*text, " ");
    if (!isdigit((unsigned char)*start))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoll(start, &end, 10);
    *text = end + strspn(end, " ");
    return !errno && *number > 0 && *number <= most;
}

static const char *set_switch(const Setting *setting) {
    int position = choose(setting, "false true no yes off on 0 1");
    *(bool *)field_of(setting) = position % 2 == 1;
    return position < 0 ? expected(setting, "true or false") : NULL;
}

static const char *set_dump_trace(const Setting *setting) {
    const char *error = set_switch(setting);
    setting->options->dump_ir |= setting->options->dump_trace;
    return error;
}

static const char *set_text(const Setting *setting) {
    *(const char **)field_of(setting) = setting->value;
    return NULL;
}

static const char *add_text(const Setting *setting) {
    PUSH(setting->arena, *(StringList *)field_of(setting), setting->value);
    return NULL;
}

static const char *set_path(const Setting *setting) {
    *(const char **)field_of(setting) = path_absolute(setting->arena, setting->directory, setting->value);
    return *setting->value ? NULL : expected(setting, "a path");
}

static const char *set_output(const Setting *setting) {
    setting->options->output = NULL;
    setting->options->names_standard_output = string_equals(setting->value, "-");
    return setting->options->names_standard_output ? NULL : set_path(setting);
}

static const char *set_database(const Setting *setting) {
    setting->options->no_database = false;
    return set_path(setting);
}

static const char *set_compile_database(const Setting *setting) {
    setting->options->no_compile_database = false;
    return set_path(setting);
}

static const char *set_cuda_path(const Setting *setting) {
    return string_equals(setting->value, "builtin") ? set_text(setting) : set_path(setting);
}

static const char *set_count(const Setting *setting) {
    const char *text = setting->value;
    int64_t number = 0;
    if (!read_number(&text, INT_MAX, &number) || *text)
        return expected(setting, "a positive whole number");
    *(int *)field_of(setting) = (int)number;
    return NULL;
}

static const char *set_time_limit(const Setting *setting) {
    setting->options->has_time_limit = true;
    return set_count(setting);
}

static const char *add_instantiation(const Setting *setting) {
    const char *text = setting->value;
    bool is_valid = (isalpha((unsigned char)*text) || strchr("_:", *text)) && strchr(text, '<') &&
                    string_ends_with(text, ">") && !strpbrk(text, ";\n\r");
    return is_valid ? add_text(setting)
                    : expected(setting, "a kernel template with its arguments, as in scale<float, 128>");
}

static const char *set_shape(const Setting *setting) {
    int64_t *shape = field_of(setting);
    shape[0] = shape[1] = shape[2] = 1;
    const char *text = setting->value;
    for (int axis = 0; axis < 3 && read_number(&text, INT64_MAX, &shape[axis]); axis++) {
        if (!*text)
            return NULL;
        if (*text++ != ',')
            break;
    }
    return expected(setting, "one to three positive sizes, as in 32,8");
}

static const char *set_shard(const Setting *setting) {
    const char *text = setting->value;
    int64_t shard = 0, count = 0;
    bool has_shard = read_number(&text, INT_MAX, &shard) && *text == '/';
    text += has_shard;
    if (!has_shard || !read_number(&text, INT_MAX, &count) || *text || shard > count)
        return expected(setting, "I/N with I from 1 to N");
    setting->options->shard = (int)shard;
    setting->options->shard_count = (int)count;
    return NULL;
}

static const char *set_format(const Setting *setting) {
    bool is_known = output_format_parse(setting->value, &setting->options->format);
    return is_known ? NULL : expected(setting, "text, concise, json, sarif, github, gitlab or markdown");
}

static const char *set_color(const Setting *setting) {
    int position = choose(setting, "auto always never");
    if (position < 0)
        return expected(setting, "auto, always or never");
    setting->options->color = (ColorChoice)position;
    return NULL;
}

static const char *set_fail_on(const Setting *setting) {
    int position = choose(setting, "note warning error never");
    if (position < 0)
        return expected(setting, "note, warning, error or never");
    setting->options->fail_on = (FailOn)position;
    return NULL;
}

static const char *add_flag(const Setting *setting) {
    StringList words = {0};
    PUSH(setting->arena, words, arena_format(setting->arena, "--%s", setting->spec->name));
    PUSH(setting->arena, words, setting->value);
    return flags_translate(setting->arena, &words, setting->directory, &setting->options->compiler);
}

static const char *add_flags(const Setting *setting) {
    StringList words = flags_split(setting->arena, setting->value);
    return flags_translate(setting->arena, &words, setting->directory, &setting->options->compiler);
}

static const char *set_standard(const Setting *setting) {
    return flags_is_standard(setting->value) ? add_flag(setting) : expected(setting, "a standard such as c++17");
}

static const char *add_architectures(const Setting *setting) {
    StringList names = string_split(setting->arena, setting->value, ", \t");
    bool is_valid = names.count > 0;
    FOR_EACH (name, names) {
        Target target = target_parse(*name);
        is_valid = is_valid && target.number;
        target_add(setting->arena, &setting->options->compiler.architectures, target);
    }
    return is_valid ? NULL : expected(setting, "a target such as sm_90");
}

static const char *add_rules(const Setting *setting) {
    StringList ids = string_split(setting->arena, setting->value, ", \t");
    FOR_EACH (id, ids) {
        const char *error = option_check_rule(setting->arena, &setting->options->catalogue, *id);
        if (error)
            return error;
    }
    string_list_extend(setting->arena, field_of(setting), &ids);
    return ids.count ? NULL : expected(setting, "rule ids");
}

static const char *escape_glob(Arena *arena, const char *text) {
    Text escaped = {.arena = arena};
    for (; *text; text++)
        text_format(&escaped, "%s%c", strchr("*?[\\", *text) ? "\\" : "", *text);
    return text_string(&escaped);
}

// As in .gitignore, a glob with no slash before its end matches a name at any depth.
static const char *add_excludes(const Setting *setting) {
    Arena *arena = setting->arena;
    StringList globs = string_split(arena, setting->value, ",");
    FOR_EACH (written, globs) {
        const char *start = *written + strspn(*written, " \t");
        size_t length = strlen(start);
        while (length && strchr(" \t/", start[length - 1]))
            length--;
        const char *glob = arena_strndup(arena, start, length);
        if (strchr(glob, '/') || string_equals(glob, "."))
            glob = path_absolute(arena, escape_glob(arena, setting->directory), glob);
        if (length)
            PUSH(arena, setting->options->excludes, glob);
    }
    return NULL;
}

#define FIELD(name) offsetof(Options, name)
#define ONLY(command) (1U << COMMAND_##command)
#define CHECKING (ONLY(CHECK) | ONLY(DOCTOR))
#define PRINTING (CHECKING | ONLY(FINDINGS) | ONLY(SHOW) | ONLY(RUNS) | ONLY(DIFF))
#define STORING (PRINTING | ONLY(TRIAGE) | ONLY(REPORT) | ONLY(MERGE))
#define SELECTING (ONLY(FINDINGS) | ONLY(TRIAGE))
#define EVERYWHERE (~0U)

// --config, --help and --version decide what else is read, so options.c deals with them.
const OptionSpec option_specs[] = {
    {"include-path", 'I', "DIR", CHECKING, add_flag, 0, "search DIR for headers", "Reading files"},
    {"define-macro", 'D', "NAME[=VALUE]", CHECKING, add_flag, 0, "define a macro"},
    {"undefine-macro", 'U', "NAME", CHECKING, add_flag, 0, "undefine a macro"},
    {"std", 0, "c++NN", CHECKING, set_standard, 0, "the C++ standard"},
    {"flags", 0, "'FLAG...'", CHECKING, add_flags, 0, "more compiler flags, as after --"},
    {"compile-commands", 'p', "DIR", CHECKING, set_compile_database, FIELD(compile_database),
     "take flags from DIR/compile_commands.json"},
    {"no-compile-commands", 0, NULL, CHECKING, set_switch, FIELD(no_compile_database), "use no compile database"},
    {"arch", 0, "sm_XX", CHECKING, add_architectures, 0, "target, repeatable (the compile command's, or sm_90)"},
    {"cuda-path", 0, "DIR|builtin", CHECKING | ONLY(REPRO), set_cuda_path, FIELD(cuda_path),
     "the toolkit to use, or the built-in declarations"},
    {"block-dim", 0, "X[,Y[,Z]]", CHECKING, set_shape, FIELD(block_dim), "block size where no launch is visible"},
    {"grid-dim", 0, "X[,Y[,Z]]", CHECKING, set_shape, FIELD(grid_dim), "grid size where no launch is visible"},
    {"instantiate", 0, "'NAME<ARGUMENTS>'", CHECKING, add_instantiation, FIELD(instantiations),
     "check this instantiation of a kernel template, repeatable"},

    {"select", 0, "RULE,...", CHECKING, add_rules, FIELD(selected), "check only these rules", "What to check"},
    {"ignore", 0, "RULE,...", CHECKING, add_rules, FIELD(ignored), "leave these rules out"},
    {"exclude", 0, "GLOB", CHECKING, add_excludes, 0, "leave out matching files, named ones too"},
    {"with-includers", 0, NULL, CHECKING, set_switch, FIELD(with_includers),
     "also check the CUDA files that include the named ones"},
    {"shard", 0, "I/N", CHECKING, set_shard, 0, "check the Ith of N shares of the files"},

    {"format", 0, "FORMAT", PRINTING | ONLY(RULES), set_format, 0,
     "text, concise, json, sarif, github, gitlab or markdown", "Output"},
    {"output", 'o', "FILE", PRINTING | ONLY(REPORT), set_output, FIELD(output), "write there, not to standard output"},
    {"color", 0, "WHEN", EVERYWHERE, set_color, 0, "auto, always or never"},
    {"quiet", 'q', NULL, CHECKING, set_switch, FIELD(quiet), "print no summary and no progress"},
    {"verbose", 'v', NULL, CHECKING, set_switch, FIELD(verbose), "list everything that was not analysed in full"},
    {"stats", 0, NULL, CHECKING, set_switch, FIELD(stats), "say where the time went"},
    {"dump-ir", 0, NULL, CHECKING, set_switch, FIELD(dump_ir), "print the intermediate form instead of checking"},
    {"dump-trace", 0, NULL, CHECKING, set_dump_trace, FIELD(dump_trace),
     "print the model's events instead of checking"},

    {"fail-on", 0, "SEVERITY", CHECKING, set_fail_on, 0, "note, warning (the default), error or never", "The gate"},
    {"strict", 0, NULL, CHECKING, set_switch, FIELD(strict), "fail when a kernel was not analysed in full"},
    {"baseline", 0, "FILE", CHECKING, set_path, FIELD(baseline), "accept the findings that FILE lists"},
    {"write-baseline", 0, "FILE", CHECKING, set_path, FIELD(write_baseline), "accept today's findings, in FILE"},
    {"base", 0, "REV", CHECKING, set_text, FIELD(base), "report only what that git revision does not have"},
    {"changed", 0, NULL, CHECKING, set_switch, FIELD(changed), "with --base: check only what the change can affect"},
    {"job-summary", 0, "FILE", CHECKING, set_path, FIELD(job_summary), "also append the findings there, as Markdown"},

    {"fix", 0, NULL, CHECKING, set_switch, FIELD(fix), "make the verified edits, and report what remains", "Fixing"},
    {"diff", 0, NULL, CHECKING, set_switch, FIELD(diff), "print those edits as a diff instead, and change nothing"},
    {"no-edits", 0, NULL, CHECKING, set_switch, FIELD(no_edits), "spend no time on verifying edits to show"},

    {"db", 0, "FILE", STORING, set_database, FIELD(database), "the database (.cusynccheck/findings.db)",
     "The database"},
    {"no-db", 0, NULL, CHECKING, set_switch, FIELD(no_database), "neither store the run nor apply verdicts"},
    {"rule", 0, "RULE", SELECTING, add_rules, FIELD(rule_filters), "findings, triage: those of this rule"},
    {"path", 0, "GLOB", SELECTING, add_text, FIELD(path_filters), "findings, triage: those in matching files"},
    {"status", 0, "STATUS", SELECTING, add_text, FIELD(status_filters),
     "findings, triage: new, open, fixed or reopened"},
    {"all", 0, NULL, ONLY(FINDINGS), set_switch, FIELD(all), "findings: suppressed and triaged ones too"},
    {"note", 0, "TEXT", ONLY(TRIAGE), set_text, FIELD(note), "triage: the reason for the verdict"},
    {"open", 0, NULL, ONLY(REPORT), set_switch, FIELD(open), "report: open the page in a browser"},

    {"jobs", 'j', "N", CHECKING, set_count, FIELD(jobs), "files to analyse at once (all cores)", "The run"},
    {"no-cache", 0, NULL, CHECKING, set_switch, FIELD(no_cache), "neither read nor write the cache"},
    {"cache-size", 0, "MIB", CHECKING, set_count, FIELD(cache_size), "the most that the cache keeps (2048)"},
    {"time-limit", 0, "SECONDS", CHECKING, set_time_limit, FIELD(time_limit),
     "processor time for one file (25, more with large headers)"},
    {"memory-limit", 0, "MIB", CHECKING, set_count, FIELD(memory_limit), "memory for one file (4096)"},
    {"config", 0, "FILE", EVERYWHERE, NULL, 0, "read FILE instead of .cusynccheck.ini"},
    {"help", 'h', NULL, EVERYWHERE, NULL, 0, "print this help"},
    {"version", 0, NULL, EVERYWHERE, NULL, 0, "print the version"},
    {0},
};

const OptionSpec *option_find(const char *name) {
    for (const OptionSpec *spec = option_specs; spec->name; spec++)
        if (string_equals(spec->name, name) || (spec->letter && name[0] == spec->letter && !name[1]))
            return spec;
    return NULL;
}

static size_t edit_distance(Arena *arena, const char *left, const char *right) {
    size_t width = strlen(right), *row = NEW_ARRAY(arena, size_t, width + 1);
    for (size_t column = 0; column <= width; column++)
        row[column] = column;
    for (; *left; left++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= width; column++) {
            size_t replaced = diagonal + (tolower((unsigned char)*left) != right[column - 1]);
            diagonal = row[column];
            size_t shifted = (diagonal < row[column - 1] ? diagonal : row[column - 1]) + 1;
            row[column] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[width];
}

const char *name_suggestion(Arena *arena, const char *prefix, const char *name, const StringList *known) {
    const char *nearest = NULL;
    size_t least = strlen(name) > 4 ? 3 : 2;
    FOR_EACH (candidate, *known) {
        size_t distance = *name && string_starts_with(*candidate, name) ? 1 : edit_distance(arena, name, *candidate);
        if (distance < least) {
            least = distance;
            nearest = *candidate;
        }
    }
    return nearest ? arena_format(arena, "; did you mean '%s%s'?", prefix, nearest) : "";
}

const char *option_suggestion(Arena *arena, const char *prefix, const char *name) {
    StringList names = {0};
    for (const OptionSpec *spec = option_specs; spec->name; spec++)
        PUSH(arena, names, spec->name);
    return name_suggestion(arena, prefix, name, &names);
}

const char *option_check_rule(Arena *arena, const RuleCatalogue *catalogue, const char *id) {
    StringList ids = {0};
    FOR_EACH (rule, *catalogue)
        PUSH(arena, ids, rule->id);
    if (string_list_contains(&ids, id))
        return NULL;
    const char *suggestion = name_suggestion(arena, "", id, &ids);
    return arena_format(arena, "unknown rule '%s'%s", id,
                        *suggestion ? suggestion : "; `cusynccheck rules` lists them");
}
