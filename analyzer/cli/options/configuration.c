// The syntax is INI's without sections: `key = value` or `key: value`, comments that start with # or ;, and indented
// lines that give the key above them another value.
#include "analyzer/cli/options/configuration.h"

#include <string.h>

typedef struct Reading {
    Arena *arena;
    Configuration *configuration;
    int line;
    const char *key; // the last one seen, which an indented line continues
} Reading;

static const OptionSpec *find_key(const char *key) {
    static const char *const short_names[][2] = {{"include", "I"}, {"define", "D"}, {"undefine", "U"}};
    for (size_t i = 0; i < COUNT_OF(short_names); i++)
        if (string_equals(key, short_names[i][0]))
            return option_find(short_names[i][1]);
    return option_find(key);
}

// An indented line continues the key above it, unless it is plainly a setting itself. `N=4` under `define =` is not.
static bool is_setting(Arena *arena, const char *line) {
    size_t length = strcspn(line, " \t=:"), blanks = strspn(line + length, " \t");
    char separator = line[length + blanks];
    bool is_key = length > 1 && find_key(arena_strndup(arena, line, length));
    return (separator == '=' && (blanks || is_key)) || (separator == ':' && is_key);
}

// Without a comment after it, or quotes around it.
static const char *bare_value(Arena *arena, const char *text) {
    text += strspn(text, " \t");
    size_t length = 0;
    bool is_quoted = false;
    for (; text[length]; length++) {
        is_quoted ^= text[length] == '"';
        if (!is_quoted && strchr(";#", text[length]) && (!length || strchr(" \t", text[length - 1])))
            break;
    }
    while (length && strchr(" \t", text[length - 1]))
        length--;
    bool is_wrapped = length >= 2 && strchr("\"'", text[0]) && strchr(text + 1, text[0]) == text + length - 1;
    return is_wrapped ? arena_strndup(arena, text + 1, length - 2) : arena_strndup(arena, text, length);
}

static const char *read_key(const Reading *reading, const char *key, const char *value) {
    Arena *arena = reading->arena;
    const OptionSpec *spec = find_key(key);
    if (!spec)
        return arena_format(arena, "unknown key '%s'%s", key, option_suggestion(arena, "", key + strspn(key, "-")));
    if (!spec->apply || !option_applies_to(spec, COMMAND_CHECK) || string_equals(spec->name, "job-summary"))
        return arena_format(arena, "'%s' can only be given on the command line", key);
    if (*value)
        PUSH(arena, *reading->configuration, (ConfigurationEntry){spec, key, value, reading->line});
    return NULL;
}

static const char *read_line(Reading *reading, const char *line) {
    Arena *arena = reading->arena;
    const char *start = line + strspn(line, " \t\f\v");
    if (!*start || strchr("#;", *start))
        return NULL;
    if (start > line && reading->key && !is_setting(arena, start))
        return read_key(reading, reading->key, bare_value(arena, start));
    if (*start == '[') // an indented heading has always been let through
        return start > line && strchr(start, ']') ? NULL : "this file has no sections";
    size_t length = strcspn(start, "=:;");
    if (!start[length] || start[length] == ';')
        return "expected 'option = value'";
    const char *value = bare_value(arena, start + length + 1);
    while (length && strchr(" \t", start[length - 1]))
        length--;
    reading->key = arena_strndup(arena, start, length);
    return read_key(reading, reading->key, value);
}

// Text that is pasted from a web page brings no-break spaces, which would become part of a path.
static char *with_plain_spaces(Arena *arena, const char *text) {
    static const char no_break_space[] = "\xc2\xa0";
    char *plain = arena_strdup(arena, text), *end = plain;
    while (*text) {
        bool is_space = string_starts_with(text, no_break_space);
        *end++ = (char)(is_space ? ' ' : *text);
        text += is_space ? strlen(no_break_space) : 1;
    }
    *end = '\0';
    return plain;
}

const char *configuration_parse(Arena *arena, const char *name, const char *text, Configuration *configuration) {
    Reading reading = {arena, configuration};
    char *unread = with_plain_spaces(arena, text);
    const char *first_error = NULL;
    for (reading.line = 1; unread; reading.line++) {
        const char *error = read_line(&reading, strsep(&unread, "\n"));
        if (error && !first_error)
            first_error = arena_format(arena, "%s:%d: %s", name, reading.line, error);
    }
    return first_error;
}

const char *configuration_apply(Arena *arena, const char *name, const Configuration *configuration, Options *options) {
    FOR_EACH (entry, *configuration) {
        const OptionSpec *spec = entry->spec;
        // The format and file of a check's output would be wrong for the other commands.
        bool is_for_checks = string_equals(spec->name, "format") || string_equals(spec->name, "output");
        bool is_used = is_for_checks ? options->command == COMMAND_CHECK : option_applies_to(spec, options->command);
        Options unused = {.catalogue = options->catalogue};
        const char *error =
            spec->apply(&(Setting){arena, is_used ? options : &unused, spec, entry->value, options->project_root});
        if (error)
            return arena_format(arena, "%s:%d: %s: %s", name, entry->line, entry->key, error);
    }
    return NULL;
}

StringList configuration_values(Arena *arena, const Configuration *configuration, const char *option) {
    StringList values = {0};
    FOR_EACH (entry, *configuration)
        if (string_equals(entry->spec->name, option))
            PUSH(arena, values, entry->value);
    return values;
}
