// Reads and writes the baseline format.
#include "reports/baseline.h"

#include "reports/identity.h"
#include "reports/unicode.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIELD_PATH,
    FIELD_FUNCTION,
    FIELD_RULE,
    FIELD_SEVERITY,
    FIELD_ID,
    FIELD_KERNEL_PATH,
    FIELD_KERNEL,
    FIELD_MARKS,
    FIELD_COUNT
};

#define VERSION_PREFIX "# cusynccheck baseline, version "
#define VERSION "2"

static const char byte_order_mark[] = "\xef\xbb\xbf";

// Decodes in place. Returns false for a broken escape.
static bool unescape(char *field) {
    char *to = field;
    for (const char *from = field; *from; from++, to++) {
        *to = *from;
        if (*from != '%')
            continue;
        if (!isxdigit((unsigned char)from[1]) || !isxdigit((unsigned char)from[2]))
            return false;
        *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
        if (!*to)
            return false;
        from += 2;
    }
    *to = '\0';
    return true;
}

static bool parse_severity(const char *name, Severity *severity) {
    for (*severity = SEVERITY_NOTE; *severity <= SEVERITY_ERROR; (*severity)++)
        if (string_equals(severity_name(*severity), name))
            return true;
    return false;
}

static bool is_conflict_marker(const char *line) {
    return *line && strchr("<=>|", *line) && strspn(line, (char[]){*line, '\0'}) >= strlen("=======");
}

static const char *parse_entry(Arena *arena, char *line, BaselineEntry *entry) {
    if (is_conflict_marker(line))
        return "has a merge conflict; keep the lines of both sides";
    char *fields[FIELD_COUNT] = {0};
    int count = 0;
    while (line && count < FIELD_COUNT)
        fields[count++] = strsep(&line, "\t");
    if (line || (count != FIELD_ID + 1 && count != FIELD_COUNT))
        return "expected a path, function, rule, severity, id, kernel's path, kernel and marks, with a tab between "
               "each "
               "two";
    for (int i = 0; i < count; i++)
        if (!unescape(fields[i]))
            return "has a broken %XX escape";
    *entry = (BaselineEntry){fields[FIELD_PATH],
                             fields[FIELD_FUNCTION],
                             fields[FIELD_RULE],
                             fields[FIELD_ID],
                             .kernel_path = fields[FIELD_KERNEL_PATH],
                             fields[FIELD_KERNEL],
                             fields[FIELD_MARKS]};
    if (entry->marks && !marks_parse(arena, entry->marks, (Mark){0}, &(MarkList){0}))
        return "has a damaged mark; delete the line and write the baseline again";
    if (!*entry->path || !*entry->rule)
        return "has an empty path or rule";
    if (!parse_severity(fields[FIELD_SEVERITY], &entry->severity))
        return "the severity is not note, warning or error";
    if (strlen(entry->id) != ID_LENGTH || strspn(entry->id, "0123456789abcdef") != ID_LENGTH)
        return "the id is not 16 hexadecimal digits";
    return NULL;
}

const char *baseline_parse(Arena *arena, const char *bytes, size_t length, Baseline *baseline, int *line_number) {
    *line_number = 1;
    if (memchr(bytes, '\0', length))
        return "is not a cusynccheck baseline: it is a binary file";
    char *rest = arena_strndup(arena, bytes, length);
    rest += string_starts_with(rest, byte_order_mark) ? strlen(byte_order_mark) : 0;
    bool has_version = false;
    for (char *line; (line = strsep(&rest, "\n")); ++*line_number) {
        for (char *end = line + strlen(line); end > line && isspace((unsigned char)end[-1]);)
            *--end = '\0';
        if (string_starts_with(line, VERSION_PREFIX)) {
            if (!string_equals(line, VERSION_PREFIX VERSION) && !string_equals(line, VERSION_PREFIX "1"))
                return "is of a baseline version other than 1 and " VERSION "; a newer cusynccheck may read it";
            has_version = true;
        } else if (*line && !has_version && !is_conflict_marker(line)) {
            return "is not a cusynccheck baseline: it does not open with \"" VERSION_PREFIX VERSION "\"";
        } else if (*line && *line != '#') {
            BaselineEntry entry;
            const char *error = parse_entry(arena, line, &entry);
            if (error)
                return error;
            PUSH(arena, *baseline, entry);
        }
    }
    return NULL;
}

// Besides separators and control characters, escapes what would make a line look like a comment or a conflict.
static void append_field(Text *line, const char *field) {
    while (*field) {
        Character character = unicode_next(field);
        if (!character.is_valid || character.code < ' ' || strchr(line->length ? "%\x7f" : "%\x7f#<=>|", *field))
            text_format(line, "%%%02X", character.code);
        else
            text_append_bytes(line, field, character.size);
        field += character.size;
    }
    text_append_char(line, '\t');
}

static int compare_lines(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Text baseline_format(Arena *arena, const Baseline *baseline) {
    StringList lines = {0};
    FOR_EACH (entry, *baseline) {
        Text line = {.arena = arena};
        append_field(&line, entry->path);
        append_field(&line, entry->function);
        append_field(&line, entry->rule);
        text_format(&line, "%s\t%s%s", severity_name(entry->severity), entry->id, entry->marks ? "\t" : "\n");
        if (entry->marks) {
            append_field(&line, entry->kernel_path);
            append_field(&line, entry->kernel);
            text_format(&line, "%s\n", entry->marks);
        }
        PUSH(arena, lines, text_string(&line));
    }
    SORT(lines, compare_lines);
    Text text = {.arena = arena};
    text_append(&text, VERSION_PREFIX VERSION "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (i == 0 || !string_equals(lines.items[i], lines.items[i - 1]))
            text_append(&text, lines.items[i]);
    return text;
}
