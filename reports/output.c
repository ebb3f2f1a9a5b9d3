// The table of output formats.
#include "reports/output.h"

#include "reports/formats/writer.h"
#include "reports/unicode.h"

#include <string.h>

static const struct {
    const char *name;
    void (*write)(Writer *writer);
} formats[] = {
    [FORMAT_TEXT] = {"text", write_text},
    [FORMAT_CONCISE] = {"concise", write_concise},
    [FORMAT_JSON] = {"json", write_json},
    [FORMAT_SARIF] = {"sarif", write_sarif},
    [FORMAT_GITHUB] = {"github", write_github},
    [FORMAT_GITLAB] = {"gitlab", write_gitlab},
    [FORMAT_MARKDOWN] = {"markdown", write_markdown},
};

bool output_format_parse(const char *name, OutputFormat *format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (string_equals(formats[i].name, name)) {
            *format = (OutputFormat)i;
            return true;
        }
    }
    return false;
}

void output_write(Text *text, OutputFormat format, const Output *output) {
    formats[format].write(&(Writer){.arena = text->arena, .text = text, .output = output});
}

const char *output_line_start(Arena *arena, const char *line) {
    const char *colons = strstr(line, "::");
    for (const char *at = line; colons && at < colons; at++)
        if (*at > ' ' && *at < 0x7f)
            return line;
    return colons ? arena_format(arena, "%.*s\\x3a%s", (int)(colons - line), line, colons + 1) : line;
}

const char *output_printable(Arena *arena, const char *string) {
    Text printable = {.arena = arena};
    while (*string) {
        Character character = unicode_next(string);
        // A GitHub runner takes "##[name]" anywhere in a line for a command.
        if (*string == '[' && string_ends_with(text_string(&printable), "##"))
            text_append(&printable, "\\x5b");
        else if (!unicode_append_escape(&printable, character))
            text_append_bytes(&printable, string, character.size);
        string += character.size;
    }
    return text_string(&printable);
}
