#include "reports/edits.h"

#include "analyzer/base/text.h"

#include <string.h>

static int compare_edits(const void *left_edit, const void *right_edit) {
    const Edit *left = left_edit, *right = right_edit;
    int order = strcmp(left->path, right->path);
    order = order ? order : left->line - right->line;
    order = order ? order : left->column - right->column;
    order = order ? order : left->end_line - right->end_line;
    return order ? order : left->end_column - right->end_column;
}

void edits_sort(EditList *edits) {
    SORT(*edits, compare_edits);
}

// Takes out the lines at either end that stay as they are.
static void trim(Hunk *hunk) {
    StringList *removed = &hunk->removed, *added = &hunk->added;
    while (removed->count && added->count &&
           string_equals(removed->items[removed->count - 1], added->items[added->count - 1]))
        removed->count--, added->count--;
    for (; removed->count && added->count && string_equals(*removed->items, *added->items); hunk->line++) {
        *removed = (StringList){removed->items + 1, removed->count - 1, removed->count - 1};
        *added = (StringList){added->items + 1, added->count - 1, added->count - 1};
    }
}

static bool has_column(const char *line, int column) {
    return line && column >= 1 && (size_t)column <= strlen(line) + 1;
}

bool edits_hunks(Arena *arena, const EditList *edits, LineReader *read_line, void *context, HunkList *hunks) {
    for (size_t at = 0; at < edits->count;) {
        Hunk hunk = {edits->items[at].path, edits->items[at].line};
        Text edited = {.arena = arena};
        int line = hunk.line, column = 1;
        const char *source = read_line(context, hunk.path, line);
        // An edit joins the hunk if it starts on the line where the one before it ends.
        for (; at < edits->count && edits->items[at].line == line && string_equals(edits->items[at].path, hunk.path);
             at++) {
            const Edit *edit = &edits->items[at];
            if (!has_column(source, edit->column) || edit->column < column || edit->end_line < line ||
                (edit->end_line == line && edit->end_column < edit->column))
                return false;
            text_append_bytes(&edited, source + column - 1, (size_t)(edit->column - column));
            text_append(&edited, edit->text);
            for (; source && line < edit->end_line; source = read_line(context, hunk.path, ++line))
                PUSH(arena, hunk.removed, source);
            column = edit->end_column;
            if (!has_column(source, column))
                return false;
        }
        PUSH(arena, hunk.removed, source);
        text_append(&edited, source + column - 1);
        for (char *rest = arena_strdup(arena, text_string(&edited)); rest;)
            PUSH(arena, hunk.added, strsep(&rest, "\n"));
        trim(&hunk);
        if (hunk.removed.count || hunk.added.count)
            PUSH(arena, *hunks, hunk);
    }
    return true;
}
