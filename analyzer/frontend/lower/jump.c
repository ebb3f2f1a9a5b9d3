// `goto` and `switch`. A forward jump leaves a block that ends at its label; a backward one repeats a loop that
// starts there. A jump into the middle of another statement has no such form, and is reported.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/statement.h"
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/frontend/lower/variable.h"

// A label of one of a block's own statements, and which of those statements jump to it.
typedef struct Label {
    const char *name;
    size_t at, first_jump, last_jump;
    bool is_loop_open;
} Label;

typedef struct Sequence {
    Lowerer *lw;
    Cursors statements;
    VECTOR(Label) labels;
    size_t visited;
} Sequence;

static const char *label_of_goto(Lowerer *lw, CXCursor jump) {
    CXCursor label = ast_child_of_kind(jump, CXCursor_LabelRef);
    return ast_exists(label) ? ast_name(lw, label) : "";
}

static enum CXChildVisitResult note_jump(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Sequence *sequence = data;
    if (cursor.kind != CXCursor_GotoStmt)
        return CXChildVisit_Recurse;
    FOR_EACH (label, sequence->labels) {
        if (!string_equals(label->name, label_of_goto(sequence->lw, cursor)))
            continue;
        label->first_jump = label->first_jump < sequence->visited ? label->first_jump : sequence->visited;
        label->last_jump = sequence->visited;
    }
    return CXChildVisit_Continue;
}

static bool starts_loop(const Label *label, size_t from, size_t to) {
    return !label->is_loop_open && label->first_jump != SIZE_MAX && label->last_jump >= label->at &&
           label->at >= from && label->at < to;
}

static bool is_inside_loop(const Sequence *sequence, size_t at, size_t from, size_t to) {
    FOR_EACH (label, sequence->labels)
        if (starts_loop(label, from, to) && label->at < at && at <= label->last_jump)
            return true;
    return false;
}

static void lower_range(Sequence *sequence, size_t from, size_t to);

// Lowers the statements in a block that a jump to the label leaves.
static void lower_as_target(Sequence *sequence, const Label *label, size_t from, size_t to, const IrStmt *then_leave) {
    Lowerer *lw = sequence->lw;
    OpenBlock block = lower_open(lw, IR_BLOCK, lw->frame->position, false);
    size_t outer_count = lw->frame->labels.count;
    FOR_EACH (twin, sequence->labels)
        if (twin->at == label->at)
            PUSH(lw->unit->scratch, lw->frame->labels, (JumpTarget){twin->name, block.block});
    lower_range(sequence, from, to);
    lw->frame->labels.count = outer_count;
    if (then_leave)
        lower_emit(lw, ir_leave(lw, then_leave, lw->frame->position));
    lower_emit(lw, lower_close(lw, block));
}

static void lower_label_loop(Sequence *sequence, Label *label, size_t to) {
    Lowerer *lw = sequence->lw;
    size_t end = label->last_jump + 1;
    while (end < to && is_inside_loop(sequence, end, label->at, to))
        end++;
    end = end < to ? end : to;
    label->is_loop_open = true;
    OpenBlock loop = lower_open(lw, IR_LOOP, ast_position(lw, sequence->statements.items[label->at]), false);
    lower_as_target(sequence, label, label->at, end, loop.block);
    lower_emit(lw, lower_close(lw, loop));
    lower_range(sequence, end, to);
}

static void lower_range(Sequence *sequence, size_t from, size_t to) {
    for (size_t i = sequence->labels.count; i-- > 0;) {
        const Label *label = &sequence->labels.items[i];
        if (label->at > from && label->at < to && label->first_jump < label->at &&
            !is_inside_loop(sequence, label->at, from, to)) {
            lower_as_target(sequence, label, from, label->at, NULL);
            lower_range(sequence, label->at, to);
            return;
        }
    }
    for (size_t i = from; i < to; i++) {
        FOR_EACH (label, sequence->labels) {
            if (label->at == i && starts_loop(label, from, to)) {
                lower_label_loop(sequence, label, to);
                return;
            }
        }
        Lowerer *lw = sequence->lw;
        const CXCursor *statement = &sequence->statements.items[i];
        if (i && lw->frame->errors.count)
            lower_mark_gap(lw, ast_position(lw, statement[-1]), ast_position(lw, *statement));
        lower_statement(lw, *statement);
    }
}

void lower_sequence(Lowerer *lw, Cursors statements) {
    Sequence sequence = {lw, statements};
    for (size_t i = 0; i < statements.count; i++)
        for (CXCursor label = statements.items[i]; label.kind == CXCursor_LabelStmt;
             label = ast_child_of_kind(label, CXCursor_LabelStmt))
            PUSH(lw->unit->scratch, sequence.labels, (Label){ast_name(lw, label), i, SIZE_MAX});
    for (; sequence.labels.count && sequence.visited < statements.count; sequence.visited++) {
        CXCursor statement = statements.items[sequence.visited];
        if (note_jump(statement, statement, &sequence) == CXChildVisit_Recurse)
            clang_visitChildren(statement, note_jump, &sequence);
    }
    lower_range(&sequence, 0, statements.count);
}

void lower_goto(Lowerer *lw, CXCursor cursor) {
    const char *name = label_of_goto(lw, cursor);
    Frame *frame = lw->frame;
    for (size_t i = frame->labels.count; i-- > 0;) {
        if (string_equals(frame->labels.items[i].label, name)) {
            lower_emit(lw, ir_leave(lw, frame->labels.items[i].block, frame->position));
            return;
        }
    }
    lower_mark_incomplete(lw, CAUSE_NOT_MODELLED, frame->position, "a jump into another statement is not followed");
    lower_emit(lw, ir_statement(lw, IR_RETURN, NULL, frame->position));
}

// The statements from one run of case labels to the next.
typedef struct Section {
    const IrExpr *condition; // NULL for `default` alone
    bool is_default;
    Cursors statements;
    OpenBlock skipped; // the block that ends where this section starts
} Section;

typedef VECTOR(Section) Sections;

static const IrExpr *case_condition(Lowerer *lw, Operand value, Cursors bounds) {
    Operands ends = lower_expressions(lw, bounds);
    Operand low = ends.items[0], high = ends.items[ends.count - 1];
    if (ends.count == 1)
        return cxx_operator(lw, "==", OPERANDS(value, low), low.position).expr;
    return ir_binary(lw, IR_LOGICAL_AND, cxx_operator(lw, ">=", OPERANDS(value, low), low.position).expr,
                     cxx_operator(lw, "<=", OPERANDS(value, high), low.position).expr, low.position);
}

static Sections read_sections(Lowerer *lw, Cursors statements, Operand value) {
    Sections sections = {0};
    FOR_EACH (next, statements) {
        CXCursor statement = *next;
        if (statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt || !sections.count)
            PUSH(lw->unit->scratch, sections, (Section){0});
        Section *section = &sections.items[sections.count - 1];
        while (statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt) {
            Cursors parts = ast_children(lw, statement);
            section->is_default |= statement.kind == CXCursor_DefaultStmt;
            statement = parts.count ? parts.items[--parts.count] : clang_getNullCursor();
            const IrExpr *match = parts.count ? case_condition(lw, value, parts) : NULL;
            if (match)
                section->condition = section->condition
                                         ? ir_binary(lw, IR_LOGICAL_OR, section->condition, match, match->position)
                                         : match;
        }
        if (ast_exists(statement))
            PUSH(lw->unit->scratch, section->statements, statement);
    }
    return sections;
}

void lower_switch(Lowerer *lw, CXCursor cursor) {
    IrPosition position = lw->frame->position;
    Cursors children = ast_children(lw, cursor);
    if (children.count < 2)
        return;
    OpenBlock whole = lower_open(lw, IR_BLOCK, position, true);
    if (children.count > 2)
        lower_declaration(lw, children.items[0], NULL);
    Operand value = cxx_rvalue(cxx_decayed(lw, lower_expression(lw, children.items[children.count - 2])));
    value = cxx_variable(lw, lower_local(lw, value.type, value), value.position);
    CXCursor body = children.items[children.count - 1];
    Sections sections =
        read_sections(lw, body.kind == CXCursor_CompoundStmt ? ast_children(lw, body) : (Cursors){&body, 1, 1}, value);

    for (size_t i = sections.count; i-- > 0;)
        sections.items[i].skipped = lower_open(lw, IR_BLOCK, position, false);
    const IrStmt *otherwise = whole.block, *outer_break = lw->frame->break_target;
    FOR_EACH (section, sections) {
        if (section->is_default)
            otherwise = section->skipped.block;
        else if (section->condition)
            lower_emit(lw, ir_leave_if(lw, section->condition, section->skipped.block));
    }
    lower_emit(lw, ir_leave(lw, otherwise, position));
    lw->frame->break_target = whole.block;
    FOR_EACH (section, sections) {
        lower_emit(lw, lower_close(lw, section->skipped));
        lower_sequence(lw, section->statements);
    }
    lw->frame->break_target = outer_break;
    lower_emit(lw, lower_close(lw, whole));
}
