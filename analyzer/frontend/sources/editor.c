// Edits are sorted by place, and those at one place keep the order in which they were made.
#include "analyzer/frontend/sources/editor.h"

#include "analyzer/base/text.h"

#include <string.h>

void editor_replace(Editor *editor, const char *at, size_t removed, const char *inserted) {
    PUSH(editor->arena, editor->edits, (Edit){at, removed, editor->edits.count, inserted});
}

void editor_insert_before(Editor *editor, const Token *token, const char *inserted) {
    const char *start = token->text, *limit = token_end(token - 1) + (token[-1].kind == TOKEN_WORD);
    while (start > limit && start[-1] == ' ' && (size_t)(token->text - start) < strlen(inserted))
        start--;
    editor_replace(editor, start, (size_t)(token->text - start), inserted);
}

void editor_blank(Editor *editor, const Token *token) {
    editor_replace(editor, token->text, token->length, arena_format(editor->arena, "%*s", (int)token->length, ""));
}

static int compare_edits(const void *left, const void *right) {
    const Edit *first = left, *second = right;
    if (first->at != second->at)
        return first->at < second->at ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

bool editor_apply(Arena *arena, Editor *editor, SourceText *text) {
    SORT(editor->edits, compare_edits);
    Text result = {.arena = editor->arena};
    const char *copied = text->bytes;
    FOR_EACH (change, editor->edits) {
        if (change->at < copied)
            continue;
        text_append_bytes(&result, copied, (size_t)(change->at - copied));
        text_append(&result, change->inserted);
        copied = change->at + change->removed;
    }
    if (editor->edits.count) {
        text_append_bytes(&result, copied, (size_t)(text->bytes + text->length - copied));
        *text = (SourceText){arena_strndup(arena, result.bytes, result.length), result.length, true};
    }
    arena_destroy(editor->arena);
    return editor->edits.count > 0;
}
