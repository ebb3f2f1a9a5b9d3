// Prints what the database holds, through the same writers as a checking run wherever they serve.
#include "analyzer/cli/database/database_print.h"

#include "analyzer/base/path.h"
#include "analyzer/cli/database/database_access.h"
#include "reports/store/store_json.h"

#include <string.h>

enum { SHORT_COMMIT_LENGTH = 12 };

static const char *standing_of(Arena *arena, const StoredFinding *stored) {
    Text text = {.arena = arena};
    text_append(&text, stored->status);
    if (*stored->silenced_by)
        text_append(&text, string_equals(stored->silenced_by, "comment") ? ", suppressed" : ", in the baseline");
    if (*stored->note || !string_equals(stored->verdict, "unreviewed"))
        text_format(&text, ", %s", stored->verdict);
    if (*stored->note)
        text_format(&text, " (%s)", stored->note);
    if (stored->outgrew_verdict)
        text_append(&text, ", but it has grown since that verdict");
    return text_string(&text);
}

// One at a time, since each quotes its file as it was when that finding was last seen.
static void print_for_people(Text *text, OutputFormat format, Output output, const StoredFindingList *findings) {
    FOR_EACH (stored, *findings) {
        Text one = {.arena = arena_create()};
        const char *standing = standing_of(one.arena, stored);
        output.results.findings = (FindingList){&stored->finding, 1, 1};
        output.statuses = &standing;
        output.read_line = stored_source_line;
        output.read_line_context = stored;
        output_write(&one, format, &output);
        text_append_bytes(text, one.bytes, one.length);
        arena_destroy(one.arena);
    }
}

static uint64_t line_key(const char *path, int line) {
    return hash_pair(hash_bytes(path, strlen(path)), line);
}

static const char *line_of_map(void *lines, const char *path, int line) {
    uint64_t key = line_key(path, line);
    return map_get(lines, &key, sizeof key);
}

static void print_for_tools(Text *text, OutputFormat format, Output output, const StoredFindingList *findings) {
    Map lines = {0};
    FOR_EACH (stored, *findings) {
        PUSH(text->arena, output.results.findings, stored->finding);
        FOR_EACH (excerpt, stored->excerpts)
            for (size_t i = 0; i < excerpt->lines.count; i++) {
                uint64_t key = line_key(excerpt->path, excerpt->first_line + (int)i);
                *map_slot(text->arena, &lines, &key, sizeof key) = (void *)excerpt->lines.items[i];
            }
    }
    output.read_line = line_of_map;
    output.read_line_context = &lines;
    output_write(text, format, &output);
}

void print_stored_findings(Text *text, const DatabaseSettings *settings, const StoredFindingList *findings,
                           const CoverageList *kernels) {
    Output output = database_output(settings);
    output.results.kernels = *kernels;
    Writer writer = {.arena = text->arena, .text = text, .output = &output};
    if (settings->format == FORMAT_TEXT || settings->format == FORMAT_CONCISE)
        print_for_people(text, settings->format, output, findings);
    else if (settings->format == FORMAT_JSON)
        writer_append_json(&writer, with_coverage(&writer,
                                                  json_pack("{si so}", "version", STORE_JSON_VERSION, "findings",
                                                            stored_findings_json(&writer, findings)),
                                                  kernels));
    else
        print_for_tools(text, settings->format, output, findings);
}

static const char *short_commit(Arena *arena, const char *commit) {
    return *commit ? output_printable(arena, arena_format(arena, "%.*s", SHORT_COMMIT_LENGTH, commit)) : "-";
}

void print_history(Text *text, const StoredFinding *stored) {
    Arena *arena = text->arena;
    text_append(text, "history:\n");
    FOR_EACH (entry, stored->history) {
        text_format(text, "  %s  %s", entry->time, output_printable(arena, entry->what));
        if (entry->run)
            text_format(text, " in run %lld", (long long)entry->run);
        if (*entry->detail)
            text_format(text, "%s%s", entry->run ? ", commit " : ": ",
                        entry->run ? short_commit(arena, entry->detail) : output_printable(arena, entry->detail));
        text_append_char(text, '\n');
    }
    text_format(text, "  last seen in run %lld\n", (long long)stored->last_run);
}

void print_finding_lines(Text *text, const DatabaseSettings *settings, char mark, const StoredFindingList *findings) {
    FOR_EACH (stored, *findings) {
        const Finding *finding = &stored->finding;
        const char *line =
            arena_format(text->arena, "%c %s %s:%d:%d: %s: %s [%s]", mark, finding->id,
                         path_inside(settings->directory, finding->place.path), finding->place.line,
                         finding->place.column, severity_name(finding->severity), finding->message, finding->rule);
        text_format(text, "%s\n", output_printable(text->arena, line));
    }
}

void print_runs(Text *text, const StoredRunList *runs) {
    if (runs->count)
        text_append(text,
                    " run  time                  commit        version   files  failed  findings  appeared  fixed\n");
    FOR_EACH (run, *runs)
        text_format(text, "%4lld  %-20s  %-12s  %-8s  %5lld  %6lld  %8lld  %8lld  %5lld\n", (long long)run->id,
                    run->time, short_commit(text->arena, run->commit), output_printable(text->arena, run->version),
                    (long long)run->files, (long long)run->failed, (long long)run->findings, (long long)run->appeared,
                    (long long)run->fixed);
}
