// inih reads the syntax. It is fed line by line, because it neither tells its handler the line number nor takes lines
// of more than 200 bytes, which a list of rules soon exceeds.
#include "analyzer/cli/options/configuration.h"

#include "analyzer/cli/options/option_table.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

typedef struct Reading {
    Arena *arena;
    Options *options;
    const char *unread;
    const char *line;   // the whole of the current line
    const char *buffer; // inih's copy of its start
    int line_number;
    const char *error;
    int error_line;
} Reading;

static void fail(Reading *reading, const char *error) {
    if (error && !reading->error) {
        reading->error = error;
        reading->error_line = reading->line_number;
    }
}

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

static char *next_line(char *buffer, int size, void *context) {
    Reading *reading = context;
    if (!*reading->unread)
        return NULL;
    size_t length = strcspn(reading->unread, "\n");
    const char *line = arena_strndup(reading->arena, reading->unread, length), *start = line + strspn(line, " \t");
    reading->unread += length + (reading->unread[length] == '\n');
    reading->line_number++;
    if (line[0] == '[')
        fail(reading, "this file has no sections");
    reading->line = is_setting(reading->arena, start) ? start : line;
    reading->buffer = buffer;
    (void)snprintf(buffer, (size_t)size, "%.*s\n", size - 3, reading->line);
    return buffer;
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

static const char *apply_key(const Reading *reading, const char *key, const char *value) {
    Arena *arena = reading->arena;
    const OptionSpec *spec = find_key(key);
    if (!spec)
        return arena_format(arena, "unknown key '%s'%s", key, option_suggestion(arena, "", key + strspn(key, "-")));
    if (!spec->apply || !option_applies_to(spec, COMMAND_CHECK))
        return arena_format(arena, "'%s' can only be given on the command line", key);
    if (!*value)
        return NULL;
    // The format and file of a check's output would be wrong for the other commands.
    Command command = reading->options->command;
    bool is_for_checks = string_equals(spec->name, "format") || string_equals(spec->name, "output");
    bool is_used = is_for_checks ? command == COMMAND_CHECK : option_applies_to(spec, command);
    Options unused = {.catalogue = reading->options->catalogue};
    const char *error = spec->apply(
        &(Setting){arena, is_used ? reading->options : &unused, spec, value, reading->options->project_root});
    return error ? arena_format(arena, "%s: %s", key, error) : NULL;
}

static int take_key(void *context, const char *section, const char *key, const char *value) {
    (void)section;
    Reading *reading = context;
    size_t offset = strnlen(reading->line, (size_t)(value - reading->buffer));
    fail(reading, apply_key(reading, key, bare_value(reading->arena, reading->line + offset)));
    return 1;
}

// Text that is pasted from a web page brings no-break spaces, which would become part of a path.
static const char *with_plain_spaces(Arena *arena, const char *text) {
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

const char *configuration_apply(Arena *arena, const char *name, const char *text, Options *options) {
    Reading reading = {arena, options, with_plain_spaces(arena, text)};
    int malformed_line = ini_parse_stream(next_line, &reading, take_key, &reading);
    if (malformed_line && (!reading.error || malformed_line < reading.error_line))
        return arena_format(arena, "%s:%d: expected 'option = value'", name, malformed_line);
    return reading.error ? arena_format(arena, "%s:%d: %s", name, reading.error_line, reading.error) : NULL;
}
