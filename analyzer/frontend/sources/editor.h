// Collects changes to a text, and applies them in one pass.
#pragma once

#include "analyzer/base/source_text.h"
#include "analyzer/base/tokens.h"

typedef struct Edit {
    const char *at;
    size_t removed, order;
    const char *inserted;
} Edit;

// Start one with `Editor editor = {arena_create()}`.
typedef struct Editor {
    Arena *arena;
    VECTOR(Edit) edits;
} Editor;

// A change that overlaps an earlier one in the text is dropped.
void editor_replace(Editor *editor, const char *at, size_t removed, const char *inserted);
// Takes the place of the indentation or the spaces before the token as far as they go, so that less of the line moves.
void editor_insert_before(Editor *editor, const Token *token, const char *inserted);
void editor_blank(Editor *editor, const Token *token);
// Destroys the editor's arena. Returns false if there was nothing to change.
bool editor_apply(Arena *arena, Editor *editor, SourceText *text);
