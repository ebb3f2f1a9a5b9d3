#include "reports/formats/edit_lines.h"

#include <string.h>

// What becomes of the whole lines that some neighbouring edits touch.
typedef struct Hunk {
    const char *path;
    int line; // the first that goes, or the one before which lines come
    StringList removed, added;
} Hunk;

typedef struct Position {
    int line, column;
} Position;

// Appends the source from `from` up to `to`. Returns false if some of it is not known.
static bool append_source(Writer *writer, Text *text, const char *path, Position from, Position to) {
    for (int number = from.line; number < to.line || (number == to.line && to.column > 1); number++) {
        const char *line = writer_source_line(writer, path, number);
        if (!line)
            return false;
        size_t start = number == from.line && from.column > 1 ? strnlen(line, (size_t)from.column - 1) : 0;
        size_t end = number == to.line ? strnlen(line, (size_t)to.column - 1) : strlen(line);
        text_append_bytes(text, line + start, end > start ? end - start : 0);
        if (number < to.line)
            text_append_char(text, '\n');
    }
    return true;
}

static void drop_unchanged_lines(Hunk *hunk) {
    StringList *removed = &hunk->removed, *added = &hunk->added;
    for (; removed->count && added->count && string_equals(*removed->items, *added->items); hunk->line++) {
        *removed = (StringList){removed->items + 1, removed->count - 1};
        *added = (StringList){added->items + 1, added->count - 1};
    }
    while (removed->count && added->count &&
           string_equals(removed->items[removed->count - 1], added->items[added->count - 1])) {
        removed->count--;
        added->count--;
    }
}

// Takes the edits from *next on that share a line, and moves *next past them.
static bool read_hunk(Writer *writer, const Edit **next, const Edit *end, Hunk *hunk) {
    const char *path = (*next)->path;
    Position start = {(*next)->line, 1}, at = start;
    Text before = {.arena = writer->arena}, after = {.arena = writer->arena};
    for (const Edit *edit; (edit = *next) < end && edit->line <= at.line && string_equals(edit->path, path); ++*next) {
        if (!append_source(writer, &after, path, at, (Position){edit->line, edit->column}))
            return false;
        text_append(&after, edit->text);
        at = (Position){edit->end_line, edit->end_column};
    }
    bool is_past_last_line = at.column <= 1 && !writer_source_line(writer, path, at.line);
    Position stop = {at.line + !is_past_last_line, 1};
    if (!append_source(writer, &after, path, at, stop) || !append_source(writer, &before, path, start, stop))
        return false;
    *hunk = (Hunk){path, start.line, string_lines(writer->arena, text_string(&before)),
                   string_lines(writer->arena, text_string(&after))};
    drop_unchanged_lines(hunk);
    return true;
}

static void add_unchanged_line(Writer *writer, EditLineList *lines, const char *path, int number) {
    const char *text = writer_source_line(writer, path, number);
    if (text)
        PUSH(writer->arena, *lines, (EditLine){' ', path, number, text});
}

EditLineList edit_lines(Writer *writer, const EditList *edits) {
    VECTOR(Hunk) hunks = {0};
    for (const Edit *next = edits->items; next && next < edits->items + edits->count;) {
        Hunk hunk;
        if (!read_hunk(writer, &next, edits->items + edits->count, &hunk))
            return (EditLineList){0};
        PUSH(writer->arena, hunks, hunk);
    }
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
