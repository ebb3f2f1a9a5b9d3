// Marks the places where errors took code away. Each becomes a call of unknown effect, so that only what lies across
// such a place is in doubt.
#include "analyzer/frontend/lower/internal.h"

#include <string.h>

static void emit_mark(Lowerer *lw, IrPosition position) {
    IrFunction *unknown = lower_named_function(lw, IR_UNREADABLE_CODE, lw->unit->void_type, true);
    lower_emit_expression(lw, ir_call(lw, unknown, (ExprList){0}, position));
}

void lower_note_parse_errors(Lowerer *lw, IrPosition extent) {
    FOR_EACH (error, lw->unit->errors) {
        if (error->position.file == extent.file && error->position.offset >= extent.offset &&
            error->position.offset < extent.end_offset) {
            lower_mark_incomplete(lw, error->position, error->message);
            PUSH(lw->unit->scratch, lw->frame->errors, error->position);
        }
    }
}

void lower_mark_errors_in(Lowerer *lw, IrPosition extent) {
    FOR_EACH (error, lw->frame->errors) {
        if (error->file == extent.file && error->offset >= extent.offset && error->offset < extent.end_offset) {
            emit_mark(lw, *error);
            return;
        }
    }
}

// clang drops a statement that uses a broken declaration without a word, so the text between statements is read too.
// Only a call or a macro there can hold a barrier.
void lower_mark_gap(Lowerer *lw, IrPosition before, IrPosition after) {
    if (!lw->frame->errors.count || before.file != after.file || !before.file->text)
        return;
    const char *text = before.file->text, *end = text + after.offset;
    for (const char *at = scan_blank(text + before.end_offset); at < end && *at;) {
        size_t length = scan_name_length(at);
        if (length && (*scan_blank(at + length) == '(' || strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == length)) {
            emit_mark(lw, after);
            return;
        }
        at = scan_blank(at + (*at == '#' ? strcspn(at, "\n") : length ? length : 1));
    }
}
