// GitHub Actions workflow commands, one line a finding, which a pull request shows as annotations.
#include "reports/formats/writer.h"
#include "reports/unicode.h"

#include <string.h>

enum { MOST_SHOWN_OF_A_LEVEL = 10 };

static const char message_specials[] = "%\r\n";
static const char property_specials[] = "%\r\n:,";

static const char *escaped(Arena *arena, const char *string, const char *specials) {
    Text text = {.arena = arena};
    while (*string) {
        Character character = unicode_next(string);
        if (strchr(specials, *string))
            text_format(&text, "%%%02X", character.code);
        else if (!unicode_append_escape(&text, character))
            text_append_bytes(&text, string, character.size);
        string += character.size;
    }
    return text_string(&text);
}

// An annotation has one place, so the others are listed in its text.
static const char *annotation_text(const Writer *writer, const Finding *finding) {
    Text text = {.arena = writer->arena};
    text_append(&text, writer_full_message(writer, finding, "\n"));
    FOR_EACH (place, finding->related)
        text_format(&text, "\n%s:%d%s%s", writer_path_from_root(writer, place->path), place->line,
                    *place->note ? ": " : "", place->note);
    return text_string(&text);
}

// These come first, so that they are among those shown.
static void write_notices(Writer *writer) {
    const Output *output = writer->output;
    size_t counts[SEVERITY_ERROR + 1] = {0};
    if (output->notices.count) {
        text_format(writer->text, "::notice title=cusynccheck (settings)::%s\n",
                    escaped(writer->arena, string_join(writer->arena, &output->notices, "\n"), message_specials));
        counts[SEVERITY_NOTE]++;
    }
    bool has_too_many = false;
    FOR_EACH (finding, output->results.findings)
        has_too_many |= ++counts[finding->severity] > MOST_SHOWN_OF_A_LEVEL;
    if (has_too_many)
        text_format(
            writer->text,
            "::notice title=cusynccheck::There are %zu findings, and GitHub annotates only %d of each level. The "
            "job summary and the log have them all.\n",
            output->results.findings.count, MOST_SHOWN_OF_A_LEVEL);
}

void write_github(Writer *writer) {
    Arena *arena = writer->arena;
    write_notices(writer);
    FOR_EACH (finding, writer->output->results.findings) {
        Place place = writer_place_in_characters(writer, &finding->place);
        text_format(writer->text, "::%s file=%s,line=%d,endLine=%d",
                    finding->severity == SEVERITY_NOTE ? "notice" : severity_name(finding->severity),
                    escaped(arena, writer_path_from_root(writer, place.path), property_specials), place.line,
                    place.end_line);
        // GitHub takes columns only for a place within one line.
        if (place.end_line == place.line)
            text_format(writer->text, ",col=%d,endColumn=%d", place.column, place.end_column);
        text_format(writer->text, ",title=cusynccheck (%s)::%s\n", escaped(arena, finding->rule, property_specials),
                    escaped(arena, annotation_text(writer, finding), message_specials));
    }
}
