// Blocks, conditionals, and the dispatch on the kind of a statement.
#include "analyzer/frontend/lower/statement.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/frontend/lower/variable.h"

OpenBlock lower_open(Lowerer *lw, IrStmtKind kind, IrPosition position, bool is_scope) {
    Frame *frame = lw->frame;
    OpenBlock open = {ir_statement(lw, kind, NULL, position), frame->block, frame->scope, frame->temporaries};
    frame->block = open.block;
    frame->scope = is_scope ? open.block : frame->scope;
    frame->temporaries = (StmtList){0};
    return open;
}

IrStmt *lower_close(Lowerer *lw, OpenBlock open) {
    lw->frame->block = open.outer_block;
    lw->frame->scope = open.outer_scope;
    lw->frame->temporaries = open.outer_temporaries;
    return open.block;
}

void lower_emit(Lowerer *lw, const IrStmt *statement) {
    Frame *frame = lw->frame;
    if (frame->temporaries.count) {
        IrStmt *block = ir_statement(lw, IR_BLOCK, NULL, statement->position);
        FOR_EACH (temporary, frame->temporaries)
            PUSH(lw->arena, block->statements, *temporary);
        PUSH(lw->arena, block->statements, statement);
        frame->temporaries = (StmtList){0};
        statement = block;
    }
    PUSH(lw->arena, frame->block->statements, statement);
}

void lower_emit_expression(Lowerer *lw, const IrExpr *expr) {
    while (expr && expr->kind == IR_CAST)
        expr = expr->operands[0];
    if (expr && (expr->operand_count || expr->function || expr->kind == IR_ASSEMBLY))
        lower_emit(lw, ir_statement(lw, IR_EVALUATE, expr, expr->position));
}

void lower_contents(Lowerer *lw, CXCursor cursor) {
    if (cursor.kind != CXCursor_CompoundStmt) {
        lower_statement(lw, cursor);
        return;
    }
    Cursors statements = ast_children(lw, cursor);
    if (!lw->frame->errors.count) {
        lower_sequence(lw, statements);
        return;
    }
    IrPosition open = ast_position(lw, cursor), close = open;
    close.offset = close.end_offset;
    open.end_offset = open.offset;
    lower_mark_gap(lw, open, statements.count ? ast_position(lw, statements.items[0]) : close);
    lower_sequence(lw, statements);
    if (statements.count)
        lower_mark_gap(lw, ast_position(lw, statements.items[statements.count - 1]), close);
}

static IrStmt *scoped(Lowerer *lw, CXCursor cursor) {
    OpenBlock block = lower_open(lw, IR_BLOCK, lw->frame->position, true);
    lower_contents(lw, cursor);
    return lower_close(lw, block);
}

static bool opens_with_statement(Lowerer *lw, Cursors parts) {
    if (parts.count != 3 || !ast_is_expression(parts.items[0]))
        return parts.count > 2;
    const char *after = ast_text_at(lw, clang_getRangeEnd(clang_getCursorExtent(parts.items[0])));
    return *scan_blank(after) == ';' && ast_is_expression(parts.items[1]) &&
           ast_character_before(lw, clang_getRangeStart(clang_getCursorExtent(parts.items[1]))) == ';';
}

// The children are the condition's variable, the opening statement, the condition and the branches.
static void lower_if(Lowerer *lw, CXCursor cursor) {
    IrPosition position = lw->frame->position;
    Cursors parts = ast_children(lw, cursor);
    CXCursor variable = clang_getNullCursor();
    if (parts.count && clang_isDeclaration(parts.items[0].kind)) {
        variable = *parts.items++;
        parts.count--;
    }
    bool has_opening = opens_with_statement(lw, parts), has_scope = has_opening || ast_exists(variable);
    if (parts.count < 2 || !ast_is_expression(parts.items[has_opening])) {
        lower_mark_incomplete(lw, CAUSE_PARSE_ERROR, position, "the condition is missing");
        return;
    }
    OpenBlock scope = has_scope ? lower_open(lw, IR_BLOCK, position, true) : (OpenBlock){0};
    if (has_opening) {
        lower_statement(lw, *parts.items++);
        parts.count--;
    }
    if (ast_exists(variable))
        lower_declaration(lw, variable, NULL);
    const IrExpr *condition = cxx_condition(lw, lower_expression(lw, parts.items[0]));
    // A branch that is never taken may not even make sense, as when it ends a template's recursion.
    if (condition->kind == IR_INTEGER_CONSTANT) {
        if (condition->integer || parts.count > 2)
            lower_emit(lw, scoped(lw, parts.items[condition->integer ? 1 : 2]));
    } else {
        IrStmt *test = ir_statement(lw, IR_IF, condition, position);
        test->then_branch = scoped(lw, parts.items[1]);
        test->else_branch = parts.count > 2 ? scoped(lw, parts.items[2]) : NULL;
        lower_emit(lw, test);
    }
    if (has_scope)
        lower_emit(lw, lower_close(lw, scope));
}

// In a kernel that is read as written, the values made up for its template parameters must meet its assertions. Those
// of a helper may be meant to fail, since only its specializations are for use.
static void lower_static_assertion(Lowerer *lw, CXCursor assertion) {
    const IrFunction *function = &lw->frame->function->ir;
    Cursors parts = function->is_dependent && function->is_kernel ? ast_expressions(lw, assertion) : (Cursors){0};
    if (!parts.count)
        return;
    const IrExpr *condition = cxx_condition(lw, lower_expression(lw, parts.items[0]));
    if (condition->kind != IR_BINARY || !ir_is_closed(condition, false))
        return;
    IrPosition position = lw->frame->position;
    IrStmt *test = ir_statement(lw, IR_IF, ir_unary(lw, IR_LOGICAL_NOT, condition, position), position);
    test->then_branch = ir_statement(lw, IR_EVALUATE, lower_end_of_path(lw, "static_assert", position), position);
    lower_emit(lw, test);
}

static void lower_each(Lowerer *lw, Cursors parts) {
    FOR_EACH (part, parts) {
        if (part->kind == CXCursor_StaticAssert)
            lower_static_assertion(lw, *part);
        else if (clang_isDeclaration(part->kind))
            lower_declaration(lw, *part, NULL);
        else if (clang_isStatement(part->kind) || clang_isExpression(part->kind))
            lower_statement(lw, *part);
    }
}

static void lower_leave_statement(Lowerer *lw, const IrStmt *target) {
    if (target)
        lower_emit(lw, ir_leave(lw, target, lw->frame->position));
}

static void dispatch(Lowerer *lw, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        lower_emit(lw, scoped(lw, cursor));
        break;
    case CXCursor_IfStmt:
        lower_if(lw, cursor);
        break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        lower_loop(lw, cursor);
        break;
    case CXCursor_CXXForRangeStmt:
        lower_mark_hidden_opening(lw, cursor);
        lower_range_loop(lw, cursor);
        break;
    case CXCursor_SwitchStmt:
        lower_mark_hidden_opening(lw, cursor);
        lower_switch(lw, cursor);
        break;
    case CXCursor_BreakStmt:
        lower_leave_statement(lw, lw->frame->break_target);
        break;
    case CXCursor_ContinueStmt:
        lower_leave_statement(lw, lw->frame->continue_target);
        break;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        lower_goto(lw, cursor);
        break;
    case CXCursor_ReturnStmt:
        lower_return(lw, cursor);
        break;
    case CXCursor_GCCAsmStmt:
        lower_emit_expression(lw, lower_assembly(lw, cursor));
        break;
    case CXCursor_CXXCatchStmt: // a throw ends its path, so nothing gets here
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        lower_mark_incomplete(lw, CAUSE_NOT_MODELLED, lw->frame->position,
                              "a case label inside another statement is not followed");
        lower_each(lw, ast_children(lw, cursor));
        break;
    default: // declarations, labels, attributes and `try`
        lower_each(lw, ast_children(lw, cursor));
        break;
    }
}

void lower_statement(Lowerer *lw, CXCursor cursor) {
    if (!lower_enter(lw))
        return;
    lw->frame->position = ast_position(lw, cursor);
    if (ast_is_expression(cursor) || cursor.kind == CXCursor_DeclStmt || cursor.kind == CXCursor_NullStmt ||
        cursor.kind == CXCursor_ReturnStmt)
        lower_mark_errors_in(lw, lw->frame->position);
    if (ast_is_expression(cursor))
        lower_emit_expression(lw, cxx_discarded(lw, lower_expression(lw, cursor)));
    else
        dispatch(lw, cursor);
    lower_leave(lw);
}

// `({ statements; value; })`
Operand lower_statement_expression(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    Cursors statements = ast_children(lw, ast_child_of_kind(cursor, CXCursor_CompoundStmt));
    bool has_value = statements.count && ast_is_expression(statements.items[statements.count - 1]) &&
                     clang_getCursorType(cursor).kind != CXType_Void;
    statements.count -= has_value;
    OpenBlock block = lower_open(lw, IR_BLOCK, position, true);
    lower_sequence(lw, statements);
    const IrStmt *body = lower_close(lw, block);
    const IrExpr *value = has_value ? cxx_decayed(lw, lower_expression(lw, statements.items[statements.count])) : NULL;
    return cxx_rvalue(ir_sequence(lw, body, EXPRS(value), position));
}
