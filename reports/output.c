// The table of output formats.
#include "reports/output.h"

#include "reports/formats/writer.h"
#include "reports/unicode.h"

static const struct {
    const char *name;
    void (*write)(Writer *writer);
} formats[] = {
    [FORMAT_TEXT] = {"text", write_text},       [FORMAT_CONCISE] = {"concise", write_concise},
    [FORMAT_JSON] = {"json", write_json},       [FORMAT_SARIF] = {"sarif", write_sarif},
    [FORMAT_GITHUB] = {"github", write_github}, [FORMAT_GITLAB] = {"gitlab", write_gitlab},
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

const char *output_printable(Arena *arena, const char *string) {
    Text printable = {.arena = arena};
    while (*string) {
        Character character = unicode_next(string);
        if (!unicode_append_escape(&printable, character))
            text_append_bytes(&printable, string, character.size);
        string += character.size;
    }
    return text_string(&printable);
}
