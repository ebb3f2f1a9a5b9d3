// Markdown as GitHub renders it, for a job summary: every finding in a table, and then each in full while there is
// room.
#include "reports/formats/writer.h"

#include <string.h>

// GitHub drops a step's whole summary if it passes 1 MiB.
enum { MOST_BYTES = 1000 * 1000, ROOM_FOR_CLOSING = 200 };

// Any ASCII punctuation may be escaped, and much of it means something somewhere.
static const char *plain(const Writer *writer, const char *string) {
    Text text = {.arena = writer->arena};
    for (const char *at = output_printable(writer->arena, string); *at; at++)
        text_format(&text, "%s%c", strchr("\\`*_[]<>|~&#$!@", *at) ? "\\" : "", *at);
    return text_string(&text);
}

static const char *place_name(const Writer *writer, const char *path, int line) {
    return arena_format(writer->arena, "%s:%d", plain(writer, writer_path_from_root(writer, path)), line);
}

static bool append_if_room(Writer *writer, const char *text) {
    bool has_room = writer->text->length + strlen(text) + ROOM_FOR_CLOSING < MOST_BYTES;
    if (has_room)
        text_append(writer->text, text);
    return has_room;
}

static const char *row(const Writer *writer, const Finding *finding, bool has_message) {
    return arena_format(writer->arena, "| %s | %s | %s | %s |\n", severity_name(finding->severity),
                        place_name(writer, finding->place.path, finding->place.line), plain(writer, finding->rule),
                        has_message ? plain(writer, finding->message) : "");
}

// The most severe come first, and the messages are left out if that is what it takes to list all.
static void write_table(Writer *writer) {
    const FindingList *findings = &writer->output->results.findings;
    size_t size = writer->text->length, unlisted = 0;
    FOR_EACH (finding, *findings)
        size += strlen(row(writer, finding, true));
    text_append(writer->text, "\n| severity | place | rule | finding |\n| --- | --- | --- | --- |\n");
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        FOR_EACH (finding, *findings)
            if ((int)finding->severity == severity)
                unlisted +=
                    !append_if_room(writer, row(writer, finding, size + 2 * (size_t)ROOM_FOR_CLOSING < MOST_BYTES));
    if (unlisted)
        text_format(writer->text, "\n%zu more do not fit here. The job's log has them all.\n", unlisted);
}

static const char *details(const Writer *writer, const Finding *finding) {
    Text text = {.arena = writer->arena};
    text_format(&text, "\n### %s\n\n%s (%s, id %s)\n\n", place_name(writer, finding->place.path, finding->place.line),
                plain(writer, finding->message), plain(writer, finding->rule), plain(writer, finding->id));
    FOR_EACH (place, finding->related)
        text_format(&text, "- at %s: %s\n", place_name(writer, place->path, place->line), plain(writer, place->note));
    if (*finding->witness)
        text_format(&text, "- witness: %s\n", plain(writer, finding->witness));
    if (*finding->fix)
        text_format(&text, "- fix: %s\n", plain(writer, finding->fix));
    return text_string(&text);
}

static void write_coverage(Writer *writer) {
    const char *heading = "\n### Not analysed in full\n\n";
    FOR_EACH (kernel, writer->output->results.kernels) {
        if (kernel->coverage == COVERAGE_FULL)
            continue;
        if (!append_if_room(writer,
                            arena_format(writer->arena, "%s- kernel %s at %s is %s: %s\n", heading,
                                         plain(writer, kernel->name), place_name(writer, kernel->path, kernel->line),
                                         coverage_name(kernel->coverage), plain(writer, kernel->reason))))
            return;
        heading = "";
    }
}

void write_markdown(Writer *writer) {
    const Output *output = writer->output;
    size_t count = output->results.findings.count;
    text_format(writer->text, "## cusynccheck: %zu finding%s\n", count, count == 1 ? "" : "s");
    if (output->is_incomplete)
        text_append(writer->text, "\n**Some files could not be checked.** The job's log names them.\n");
    FOR_EACH (notice, output->notices)
        append_if_room(writer, arena_format(writer->arena, "\n**Note:** %s\n", plain(writer, *notice)));
    if (count)
        write_table(writer);
    write_coverage(writer);
    FOR_EACH (finding, output->results.findings)
        if (!append_if_room(writer, details(writer, finding)))
            break;
}
