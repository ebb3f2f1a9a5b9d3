// Findings for people. Each opens with a line that editors can jump to; then come its source lines, the calls that
// lead there, the threads that go wrong and the fix.
#include "reports/formats/snippet.h"

#include <locale.h>
#include <stdio.h>

static int margin_width(const Finding *finding) {
    int last_line = finding->place.line;
    FOR_EACH (place, finding->related)
        if (!place->is_call && place->line > last_line)
            last_line = place->line;
    FOR_EACH (edit, finding->edits)
        if (edit->end_line >= last_line)
            last_line = edit->end_line + 1;
    int digits = snprintf(NULL, 0, "%d", last_line);
    return digits < 2 ? 2 : digits;
}

static void write_heading(Writer *writer, const Finding *finding) {
    Arena *arena = writer->arena;
    write_styled(writer, STYLE_STRONG, arena_format(arena, "%s:", printable_position(writer, &finding->place)));
    text_append_char(writer->text, ' ');
    write_styled(writer, severity_style(finding->severity),
                 arena_format(arena, "%s:", severity_name(finding->severity)));
    text_append_char(writer->text, ' ');
    write_styled(writer, STYLE_STRONG, output_printable(arena, finding->message));
    text_format(writer->text, " [%s]", output_printable(arena, finding->rule));
}

// Writes "= name: value", or nothing for an empty value.
static void write_field(Writer *writer, int margin, const char *name, const char *value) {
    if (!*value)
        return;
    text_format(writer->text, "%*s ", margin, "");
    write_styled(writer, STYLE_MARGIN, "=");
    text_append_char(writer->text, ' ');
    write_styled(writer, STYLE_STRONG, name);
    text_format(writer->text, ": %s\n", output_printable(writer->arena, value));
}

static void write_field_item(Writer *writer, int margin, const char *item) {
    text_format(writer->text, "%*s     %s\n", margin, "", output_printable(writer->arena, item));
}

static void write_call_chain(Writer *writer, int margin, const Finding *finding) {
    bool has_calls = false;
    FOR_EACH (place, finding->related)
        has_calls |= place->is_call;
    if (!has_calls && (!*finding->kernel || string_equals(finding->kernel, finding->function)))
        return;
    write_field(writer, margin, "reached from", *finding->kernel ? finding->kernel : "these calls");
    FOR_EACH (place, finding->related)
        if (place->is_call)
            write_field_item(writer, margin,
                             arena_format(writer->arena, "%s%s%s", printable_position(writer, place),
                                          *place->note ? ": " : "", place->note));
}

static void write_witness(Writer *writer, int margin, const Finding *finding) {
    write_field(writer, margin, "witness", *finding->witness || !finding->steps.count ? finding->witness : "in order");
    for (size_t i = 0; i < finding->steps.count; i++) {
        const Step *step = &finding->steps.items[i];
        Text item = {.arena = writer->arena};
        text_format(&item, "%zu. %s: %s", i + 1, finding->actors[step->actor != 0], step->action);
        if (step->path && !string_equals(step->path, finding->place.path))
            text_format(&item, " (%s:%d)", writer_path_from_directory(writer, step->path), step->line);
        else if (step->line)
            text_format(&item, " (line %d)", step->line);
        write_field_item(writer, margin, text_string(&item));
    }
}

static void write_finding(Writer *writer, const Finding *finding, const char *status) {
    int margin = margin_width(finding);
    write_heading(writer, finding);
    text_append_char(writer->text, '\n');
    write_snippets(writer, finding, margin);
    write_call_chain(writer, margin, finding);
    write_witness(writer, margin, finding);
    write_field(writer, margin, "fix", finding->fix);
    write_edits(writer, finding, margin);
    write_field(writer, margin, "id", finding->id);
    write_field(writer, margin, "status", status);
    text_append_char(writer->text, '\n');
}

void write_text(Writer *writer) {
    const Output *output = writer->output;
    if (!output->results.findings.count)
        return;
    // wcwidth knows wide characters only in a UTF-8 locale, and the output must not depend on the user's.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    for (size_t i = 0; i < output->results.findings.count; i++)
        write_finding(writer, &output->results.findings.items[i], output->statuses ? output->statuses[i] : "");
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
}

// The id comes last, where a script finds it whatever the message holds.
void write_concise(Writer *writer) {
    const Output *output = writer->output;
    for (size_t i = 0; i < output->results.findings.count; i++) {
        const Finding *finding = &output->results.findings.items[i];
        write_heading(writer, finding);
        if (output->statuses)
            text_format(writer->text, " (%s)", output_printable(writer->arena, output->statuses[i]));
        text_format(writer->text, " %s\n", output_printable(writer->arena, finding->id));
    }
}
