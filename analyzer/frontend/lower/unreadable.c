// Marks the places where errors took code away, or where it is not followed. Each becomes a call of unknown effect, so
// that only what lies across such a place is in doubt.
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/source.h"

#include <string.h>

// The mark goes before the statement that is being lowered, and leaves that statement its temporaries.
static void emit_mark(Lowerer *lw, IrPosition position) {
    IrFunction *unknown = lower_named_function(lw, IR_UNREADABLE_CODE, lw->unit->void_type, true);
    const IrExpr *call = ir_call(lw, unknown, (ExprList){0}, position);
    PUSH(lw->arena, lw->frame->block->statements, ir_statement(lw, IR_EVALUATE, call, position));
}

// Coverage speaks of kernels only, and host code is full of such constructs.
void lower_mark_unfollowed(Lowerer *lw, IrPosition position, const char *why) {
    const IrFunction *function = &lw->frame->function->ir;
    if (!function->is_device && !function->only_computes)
        return;
    lower_mark_incomplete(lw, CAUSE_NOT_MODELLED, position, why);
    emit_mark(lw, position);
}

static bool is_inside(IrPosition point, IrPosition extent) {
    return point.file == extent.file && point.offset >= extent.offset && point.offset < extent.end_offset;
}

static bool includes_file(IrPosition extent, const IrFile *file) {
    if (!extent.file->text || extent.file == file || file->origin != IR_PROJECT)
        return false;
    const char *name = path_name(file->path), *end = extent.file->text + extent.end_offset;
    for (const char *at = extent.file->text + extent.offset; at < end && (at = memchr(at, '#', (size_t)(end - at)));) {
        at++;
        if (scan_word(&at, "include") && memmem(at, strcspn(at, "\n"), name, strlen(name)))
            return true;
    }
    return false;
}

void lower_note_parse_errors(Lowerer *lw, IrPosition extent) {
    FOR_EACH (error, lw->unit->errors) {
        if (is_inside(error->position, extent))
            lower_mark_incomplete(lw, CAUSE_PARSE_ERROR, error->position, error->message);
        else if (includes_file(extent, error->position.file))
            lower_mark_incomplete(lw, CAUSE_PARSE_ERROR, extent,
                                  arena_format(lw->unit->scratch, "%s:%u: %s", path_name(error->position.file->path),
                                               error->position.line, error->message));
        else
            continue;
        PUSH(lw->unit->scratch, lw->frame->errors, error->position);
    }
}

// An initializer with an error in it is dropped, and the member's extent then stops short of it.
bool lower_has_lost_initializer(IrPosition member) {
    if (!member.file->text || member.end_offset > member.file->text_length)
        return false;
    char next = *scan_blank(member.file->text + member.end_offset);
    return next == '=' || next == '{';
}

void lower_note_errors_in_member(Lowerer *lw, IrPosition member) {
    if (!member.file->text)
        return;
    member.offset = member.end_offset;
    member.end_offset += (unsigned)strcspn(member.file->text + member.offset, ";");
    lower_note_parse_errors(lw, member);
}

void lower_mark_errors_in(Lowerer *lw, IrPosition extent) {
    FOR_EACH (error, lw->frame->errors) {
        if (is_inside(*error, extent)) {
            emit_mark(lw, *error);
            return;
        }
    }
}

// libclang does not show the opening statement of a `switch` or of a range `for`.
void lower_mark_hidden_opening(Lowerer *lw, CXCursor statement) {
    const char *at = ast_text(lw, statement);
    at += scan_name_length(at);
    if (!scan_word(&at, "("))
        return;
    while (*at && *at != ')' && *at != ';')
        at = scan_item(at);
    if (*at == ';')
        lower_mark_unfollowed(lw, lw->frame->position, "the statement that opens this one is not followed");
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
