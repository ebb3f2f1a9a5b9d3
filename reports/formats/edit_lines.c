#include "reports/formats/edit_lines.h"

#include "reports/edits.h"

static const char *read_line(void *writer, const char *path, int line) {
    return writer_source_line(writer, path, line);
}

static void add_unchanged_line(Writer *writer, EditLineList *lines, const char *path, int number) {
    const char *text = writer_source_line(writer, path, number);
    if (text)
        PUSH(writer->arena, *lines, (EditLine){' ', path, number, text});
}

EditLineList edit_lines(Writer *writer, const EditList *edits) {
    HunkList hunks = {0};
    if (!edits_hunks(writer->arena, edits, read_line, writer, &hunks))
        return (EditLineList){0};
    EditLineList lines = {0};
    int last_shown = 0;
    FOR_EACH (hunk, hunks) {
        bool is_last_in_file = hunk == &hunks.items[hunks.count - 1] || !string_equals(hunk->path, hunk[1].path);
        int number = hunk->line;
        if (number - 1 > last_shown)
            add_unchanged_line(writer, &lines, hunk->path, number - 1);
        FOR_EACH (text, hunk->removed)
            PUSH(writer->arena, lines, (EditLine){'-', hunk->path, number++, *text});
        FOR_EACH (text, hunk->added)
            PUSH(writer->arena, lines, (EditLine){'+', hunk->path, 0, *text});
        if (is_last_in_file || number < hunk[1].line)
            add_unchanged_line(writer, &lines, hunk->path, number++);
        last_shown = is_last_in_file ? 0 : number - 1;
    }
    return lines;
}
