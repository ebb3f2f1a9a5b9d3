#include "analyzer/cli/fix/draft.h"

#include "analyzer/base/text.h"

#include <string.h>

Draft draft_from_text(Arena *arena, const char *path, const char *text) {
    Draft draft = {path};
    for (char *rest = arena_strdup(arena, text); rest;)
        PUSH(arena, draft.lines, (DraftLine){strsep(&rest, "\n"), (int)draft.lines.count + 1});
    return draft;
}

const char *draft_text(Arena *arena, const Draft *draft) {
    Text text = {.arena = arena};
    FOR_EACH (line, draft->lines) {
        text_append(&text, line == draft->lines.items ? "" : "\n");
        text_append(&text, line->text);
    }
    return text_string(&text);
}

static const char *read_line(void *context, const char *path, int line) {
    const Draft *draft = context;
    (void)path;
    return line >= 1 && (size_t)line <= draft->lines.count ? draft->lines.items[line - 1].text : NULL;
}

bool draft_apply(Arena *arena, Draft *draft, const EditList *edits) {
    EditList own = {0};
    FOR_EACH (edit, *edits)
        if (string_equals(edit->path, draft->path))
            PUSH(arena, own, *edit);
    edits_sort(&own);
    HunkList hunks = {0};
    if (!edits_hunks(arena, &own, read_line, draft, &hunks))
        return false;
    Draft edited = {draft->path};
    size_t next = 0;
    FOR_EACH (hunk, hunks) {
        if (next >= (size_t)hunk->line)
            return false;
        while (next + 1 < (size_t)hunk->line)
            PUSH(arena, edited.lines, draft->lines.items[next++]);
        for (size_t i = 0, removed = hunk->removed.count; i < hunk->added.count; i++) {
            int origin = removed ? draft->lines.items[next + (i < removed ? i : removed - 1)].origin : 0;
            PUSH(arena, edited.lines, (DraftLine){hunk->added.items[i], origin, true});
        }
        next += hunk->removed.count;
    }
    while (next < draft->lines.count)
        PUSH(arena, edited.lines, draft->lines.items[next++]);
    *draft = edited;
    return true;
}

HunkList draft_hunks(Arena *arena, const Draft *original, const Draft *draft) {
    HunkList hunks = {0};
    Hunk hunk = {draft->path, 1};
    for (size_t i = 0; i <= draft->lines.count; i++) {
        bool is_end = i == draft->lines.count;
        if (!is_end && draft->lines.items[i].is_changed) {
            PUSH(arena, hunk.added, draft->lines.items[i].text);
            continue;
        }
        int kept = is_end ? (int)original->lines.count + 1 : draft->lines.items[i].origin;
        for (int line = hunk.line; line < kept; line++)
            PUSH(arena, hunk.removed, original->lines.items[line - 1].text);
        if (hunk.removed.count || hunk.added.count)
            PUSH(arena, hunks, hunk);
        hunk = (Hunk){draft->path, kept + 1};
    }
    return hunks;
}

void draft_edits(Arena *arena, const Draft *original, const Draft *draft, EditList *edits) {
    HunkList hunks = draft_hunks(arena, original, draft);
    FOR_EACH (hunk, hunks) {
        Edit edit = {hunk->path, hunk->line,
                     1,          hunk->line + (int)hunk->removed.count,
                     1,          string_join(arena, &hunk->added, "\n")};
        // A replacement stops short of its last line end, since a file's last line may have none.
        if (hunk->removed.count && hunk->added.count) {
            edit.end_line--;
            edit.end_column = (int)strlen(hunk->removed.items[hunk->removed.count - 1]) + 1;
        } else if (hunk->added.count) {
            edit.text = arena_format(arena, "%s\n", edit.text);
        }
        PUSH(arena, *edits, edit);
    }
}

Draft *drafts_find(const DraftList *drafts, const char *path) {
    FOR_EACH (draft, *drafts)
        if (string_equals(draft->path, path))
            return draft;
    return NULL;
}

int drafts_origin(const DraftList *drafts, const char *path, int line) {
    const Draft *draft = drafts_find(drafts, path);
    return draft && line >= 1 && (size_t)line <= draft->lines.count ? draft->lines.items[line - 1].origin : line;
}
