// Loops of every form, as the IR's one endless loop.
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/statement.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/frontend/lower/variable.h"

enum { START, CONDITION, STEP, HEAD_PARTS };

typedef struct Head {
    CXCursor parts[HEAD_PARTS];
    CXCursor variable; // declared in the condition
} Head;

// Bit i is set if part i of the `for` has any text.
static unsigned written_parts(const char *text) {
    unsigned present = 0, part = START;
    if (!scan_word(&text, "for") || !scan_word(&text, "("))
        return 0;
    for (; *text && *text != ')' && part < HEAD_PARTS; text = scan_blank(scan_item(text))) {
        if (*text == ';')
            part++;
        else
            present |= 1U << part;
    }
    return present;
}

// libclang leaves out absent parts and does not say which they are. Where macros hide the text, kinds and types tell.
static Head read_head(Lowerer *lw, CXCursor loop, Cursors children) {
    CXCursor none = clang_getNullCursor();
    Head head = {{none, none, none}, none};
    Cursors parts = {0};
    FOR_EACH (child, children) {
        if (clang_isDeclaration(child->kind))
            head.variable = *child;
        else
            PUSH(lw->unit->scratch, parts, *child);
    }
    unsigned present = loop.kind != CXCursor_ForStmt ? 1U << CONDITION
                       : parts.count == HEAD_PARTS   ? (1U << HEAD_PARTS) - 1
                                                     : written_parts(ast_text(lw, loop));
    bool is_told = (size_t)__builtin_popcount(present) == parts.count;
    size_t next = 0;
    for (unsigned part = START; part < HEAD_PARTS && next < parts.count; part++) {
        CXCursor cursor = parts.items[next];
        bool seems_so = part == START       ? !ast_is_expression(cursor)
                        : part == CONDITION ? clang_getCursorType(cursor).kind == CXType_Bool
                                            : true;
        if (is_told ? present >> part & 1 : seems_so || parts.count - next == HEAD_PARTS - part)
            head.parts[part] = parts.items[next++];
    }
    return head;
}

static void leave_unless(Lowerer *lw, const IrExpr *condition, const IrStmt *loop) {
    if (condition->kind != IR_INTEGER_CONSTANT)
        lower_emit(lw, ir_leave_if(lw, ir_unary(lw, IR_LOGICAL_NOT, condition, condition->position), loop));
    else if (!condition->integer)
        lower_emit(lw, ir_leave(lw, loop, condition->position));
}

static void lower_round(Lowerer *lw, CXCursor body, const IrStmt *loop) {
    Frame *frame = lw->frame;
    const IrStmt *outer_break = frame->break_target, *outer_continue = frame->continue_target;
    OpenBlock round = lower_open(lw, IR_BLOCK, loop->position, true);
    frame->break_target = loop;
    frame->continue_target = round.block;
    lower_contents(lw, body);
    frame->break_target = outer_break;
    frame->continue_target = outer_continue;
    lower_emit(lw, lower_close(lw, round));
}

static void lower_do(Lowerer *lw, CXCursor body, CXCursor test) {
    OpenBlock loop = lower_open(lw, IR_LOOP, lw->frame->position, true);
    lower_round(lw, body, loop.block);
    const IrExpr *condition = cxx_condition(lw, lower_expression(lw, test));
    // The `do { } while (0)` of a macro is no loop.
    if (condition->kind == IR_INTEGER_CONSTANT && !condition->integer)
        loop.block->kind = IR_BLOCK;
    else
        leave_unless(lw, condition, loop.block);
    lower_emit(lw, lower_close(lw, loop));
}

void lower_loop(Lowerer *lw, CXCursor cursor) {
    IrPosition position = lw->frame->position;
    Cursors children = ast_children(lw, cursor);
    if (!children.count)
        return;
    CXCursor last = children.items[--children.count];
    if (cursor.kind == CXCursor_DoStmt && children.count) {
        lower_do(lw, children.items[0], last);
        return;
    }
    Head head = read_head(lw, cursor, children);
    OpenBlock scope = lower_open(lw, IR_BLOCK, position, true);
    if (ast_exists(head.parts[START]))
        lower_statement(lw, head.parts[START]);
    OpenBlock loop = lower_open(lw, IR_LOOP, position, true);
    if (ast_exists(head.variable))
        lower_declaration(lw, head.variable, NULL);
    if (ast_exists(head.parts[CONDITION]))
        leave_unless(lw, cxx_condition(lw, lower_expression(lw, head.parts[CONDITION])), loop.block);
    lower_round(lw, last, loop.block);
    if (ast_exists(head.parts[STEP]))
        lower_statement(lw, head.parts[STEP]);
    lower_emit(lw, lower_close(lw, loop));
    lower_emit(lw, lower_close(lw, scope));
}

static Operand kept(Lowerer *lw, Operand operand) {
    return cxx_variable(lw, lower_local(lw, lower_decayed_type(lw, operand.type), operand), operand.position);
}

// std::array is its one member. On the host, where the library is not followed, its other uses would not agree.
static Operand without_array_class(Lowerer *lw, Operand range) {
    const IrType *type = range.type;
    bool is_array_class = type->kind == IR_RECORD && type->fields.count == 1 &&
                          type->fields.items[0]->type->kind == IR_ARRAY &&
                          ast_origin(lw, type_info(type)->declaration) == IR_SYSTEM;
    return is_array_class && !lw->frame->function->ir.is_host
               ? cxx_field(lw, range, type->fields.items[0], range.position)
               : range;
}

// The start and end of a range: pointers for an array, iterators that can be followed, or an unknown stretch of memory.
static void find_ends(Lowerer *lw, Operand range, const IrType *element, Operand ends[2]) {
    IrPosition position = range.position;
    const IrType *type = range.type;
    if (type->kind == IR_RECORD &&
        (ast_origin(lw, type_info(type)->declaration) != IR_SYSTEM || !lw->frame->function->ir.is_host) &&
        cxx_call_member(lw, range, "begin", (Operands){0}, position, &ends[0]) &&
        cxx_call_member(lw, range, "end", (Operands){0}, position, &ends[1]))
        return;
    if (type->kind == IR_RECORD)
        lower_mark_unfollowed(lw, position, "the iterators of a range are not followed");
    const IrExpr *start = NULL, *count = NULL;
    if (type->kind == IR_ARRAY) {
        start = cxx_decayed(lw, range);
        count = type->count_expr ? lower_constant_use(lw, type->count_expr, position)
                                 : ir_integer(lw, lw->unit->long_type, type->count, position);
    } else {
        start = ir_unknown_of(lw, "range", lower_pointer_type(lw, element), cxx_value(lw, range));
        count = ir_unknown_of(lw, "length", lw->unit->int_type, cxx_value(lw, range));
    }
    ends[0] = cxx_rvalue(start);
    ends[1] = cxx_rvalue(ir_index(lw, start, count, position));
}

// The children are the variable, the range and the body.
void lower_range_loop(Lowerer *lw, CXCursor cursor) {
    IrPosition position = lw->frame->position;
    Cursors children = ast_children(lw, cursor);
    if (children.count != 3) {
        lower_mark_incomplete(lw, CAUSE_PARSE_ERROR, position, "the range is missing");
        return;
    }
    OpenBlock scope = lower_open(lw, IR_BLOCK, position, true);
    Operand range = lower_expression(lw, children.items[1]), ends[2];
    if (range.kind == BRACED_LIST && range.items->count)
        range = cxx_from_list(lw, range,
                              lower_array_type(lw, range.items->items[0].type, (int64_t)range.items->count, NULL));
    const IrType *reference = lower_indirect_type(lw, range.type, true, range.is_volatile);
    range = without_array_class(lw, cxx_variable(lw, lower_local(lw, reference, range), range.position));
    find_ends(lw, range, without_reference(lower_type(lw, clang_getCursorType(children.items[0]))), ends);
    Operand at = kept(lw, ends[0]), end = kept(lw, ends[1]);
    OpenBlock loop = lower_open(lw, IR_LOOP, position, true);
    const char *comparison = at.type->kind == IR_POINTER ? "<" : "!=";
    leave_unless(lw, cxx_condition(lw, cxx_operator(lw, comparison, OPERANDS(at, end), range.position)), loop.block);
    Operand element = cxx_operator(lw, "*", OPERANDS(at), range.position);
    lower_declaration(lw, children.items[0], &element);
    lower_round(lw, children.items[2], loop.block);
    lower_emit_expression(lw, cxx_discarded(lw, cxx_operator(lw, "++", OPERANDS(at), range.position)));
    lower_emit(lw, lower_close(lw, loop));
    lower_emit(lw, lower_close(lw, scope));
}
