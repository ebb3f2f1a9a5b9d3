// Dispatches on the kind of an expression, and lowers the simple kinds: literals, casts and packs.
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/statement.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/frontend/lower/variable.h"

#include <string.h>

static Operand unknown_expression(Lowerer *lw, CXCursor cursor, Operands operands) {
    ExprList values = {0};
    FOR_EACH (operand, operands)
        PUSH(lw->unit->scratch, values, cxx_decayed(lw, *operand));
    const IrType *type = lower_type(lw, clang_getCursorType(cursor));
    return cxx_rvalue(ir_unknown(lw, "expression", type, ast_position(lw, cursor), values));
}

// A literal, a trait or a concept: a number if clang has one, and else a symbol.
static Operand constant_expression(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    const IrType *type = lower_type(lw, clang_getCursorType(cursor));
    const IrExpr *value = lower_evaluate(lw, cursor, type, position);
    if (value)
        return cxx_rvalue(value);
    const char *spelling = type->kind == IR_BOOL || type->kind == IR_INTEGER ? ast_spelling(lw, cursor) : "";
    if (*spelling)
        return cxx_rvalue(ir_symbol(lw, spelling, type, position));
    return type->kind == IR_POINTER ? cxx_rvalue(ir_zero(lw, type, position))
                                    : unknown_expression(lw, cursor, (Operands){0});
}

// The type of a cast to a reference is that of the referred object, so only the text can tell.
static int ampersands_of_cast(Lowerer *lw, CXCursor cursor) {
    const char *start = ast_text(lw, cursor), *end = NULL;
    if (cursor.kind == CXCursor_CStyleCastExpr && *start == '(') {
        end = scan_item(start) - 1;
    } else if (cursor.kind != CXCursor_CXXFunctionalCastExpr) {
        const char *angle = scan_blank(start + scan_name_length(start));
        end = *angle == '<' ? scan_argument(angle + 1) : NULL;
    }
    int count = 0;
    for (; end && end > start && strchr("& \t\r\n\\", end[-1]); end--)
        count += end[-1] == '&';
    return count;
}

static Operand cast_to_reference(Lowerer *lw, CXCursor cursor, Operand operand, const IrType *type) {
    const IrType *pointer = lower_indirect_type(lw, type, false, lower_is_volatile(clang_getCursorType(cursor)));
    const IrExpr *address = cxx_address(lw, operand);
    address = cursor.kind == CXCursor_CXXReinterpretCastExpr ? ir_cast(lw, address, pointer)
                                                             : cxx_passed(lw, cxx_rvalue(address), pointer);
    return cxx_place(address, ast_position(lw, cursor));
}

static bool is_cast(CXCursor cursor) {
    return cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CXXStaticCastExpr ||
           cursor.kind == CXCursor_CXXDynamicCastExpr || cursor.kind == CXCursor_CXXReinterpretCastExpr ||
           cursor.kind == CXCursor_CXXConstCastExpr || cursor.kind == CXCursor_CXXFunctionalCastExpr ||
           cursor.kind == CXCursor_BuiltinBitCastExpr;
}

static Operand cast_expression(Lowerer *lw, CXCursor cursor, bool is_written_to) {
    Cursors children = ast_children(lw, cursor);
    if (!children.count || !ast_is_expression(children.items[children.count - 1]))
        return unknown_expression(lw, cursor, (Operands){0});
    Operand operand = lower_expression(lw, children.items[--children.count]);
    const IrType *type = without_reference(lower_written_type(lw, clang_getCursorType(cursor), children, NULL));
    IrPosition position = ast_position(lw, cursor);
    if (cursor.kind == CXCursor_BuiltinBitCastExpr)
        return cxx_rvalue(cxx_value(lw, cast_to_reference(lw, cursor, operand, type)));
    int ampersands = ampersands_of_cast(lw, cursor);
    bool is_reinterpreted = cursor.kind == CXCursor_CXXReinterpretCastExpr;
    if (ampersands || is_written_to || (is_reinterpreted && (type->kind == IR_RECORD || type->kind == IR_FLOAT))) {
        operand = cast_to_reference(lw, cursor, operand, type);
        operand.is_expiring = ampersands == 2;
        return operand;
    }
    if (is_reinterpreted)
        operand = cxx_rvalue(ir_cast(lw, cxx_decayed(lw, operand), type));
    else if (type->kind == IR_OPAQUE && operand.type != type)
        operand = cxx_construct(lw, type, OPERANDS(operand), position);
    else
        operand = cxx_convert(lw, operand, type);
    if (operand.kind == PLACE)
        operand = cxx_copy(lw, operand);
    operand.position = position;
    return operand;
}

typedef struct PackSearch {
    Lowerer *lw;
    const Variable *pack;
} PackSearch;

static enum CXChildVisitResult find_pack(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    PackSearch *search = data;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    const Variable *variable =
        declaration.kind == CXCursor_ParmDecl ? lower_known_variable(search->lw, declaration) : NULL;
    if (!variable || !variable->is_pack)
        return CXChildVisit_Recurse;
    search->pack = variable;
    return CXChildVisit_Break;
}

static const Variable *pack_in(Lowerer *lw, CXCursor cursor) {
    PackSearch search = {lw};
    if (find_pack(cursor, cursor, &search) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, find_pack, &search);
    return search.pack;
}

// A pack whose length is unknown is taken to hold one element.
static void expand(Lowerer *lw, CXCursor pattern, Operands *operands) {
    const Variable *pack = pack_in(lw, pattern);
    Lowerer inner = *lw;
    for (inner.pack_index = 0; inner.pack_index < (pack ? pack->pack.count : 1); inner.pack_index++)
        PUSH(lw->unit->scratch, *operands, lower_expression(&inner, pattern));
}

Operands lower_expressions(Lowerer *lw, Cursors cursors) {
    Operands operands = {0};
    FOR_EACH (cursor, cursors) {
        Cursors pattern = cursor->kind == CXCursor_PackExpansionExpr ? ast_expressions(lw, *cursor) : (Cursors){0};
        if (pattern.count)
            expand(lw, pattern.items[0], &operands);
        else
            PUSH(lw->unit->scratch, operands, lower_expression(lw, *cursor));
    }
    return operands;
}

static Operand pack_size(Lowerer *lw, CXCursor cursor) {
    const Variable *pack = pack_in(lw, cursor);
    if (!pack)
        return constant_expression(lw, cursor);
    return cxx_rvalue(ir_integer(lw, lw->unit->size_type, (int64_t)pack->pack.count, ast_position(lw, cursor)));
}

// Implicit casts and other wrappers, which the operand's use makes up for; and whatever libclang has no kind for.
static Operand unexposed_expression(Lowerer *lw, CXCursor cursor) {
    Cursors children = ast_children(lw, cursor), parts = {0};
    FOR_EACH (child, children)
        if (ast_is_expression(*child))
            PUSH(lw->unit->scratch, parts, *child);
    if (!parts.count)
        return constant_expression(lw, cursor);
    // A fold, or what is left of an expression with an error.
    bool is_untyped = clang_getCursorType(cursor).kind == CXType_Dependent;
    if (is_untyped && ast_names_function(parts.items[0]))
        return lower_call_of(lw, cursor, parts.items[0], (Cursors){parts.items + 1, parts.count - 1});
    if (parts.count == 1 && !(is_untyped && pack_in(lw, cursor))) {
        Operand operand = lower_expression(lw, parts.items[0]);
        if (children.items[0].kind == CXCursor_MemberRef)
            operand.designator = ast_name(lw, children.items[0]);
        return operand;
    }
    Operands operands = {0};
    FOR_EACH (part, parts)
        expand(lw, *part, &operands);
    // libclang has no kind for `__atomic_load_n(p, order)` and its relatives.
    const char *text = ast_text(lw, cursor);
    if (!is_untyped && string_starts_with(text, "__") && operands.count && operands.items[0].type->element)
        lower_mark_unfollowed(
            lw, ast_position(lw, cursor),
            arena_format(lw->unit->scratch, "'%.*s' is not modelled", (int)scan_name_length(text), text));
    return unknown_expression(lw, cursor, operands);
}

const IrExpr *lower_end_of_path(Lowerer *lw, const char *name, IrPosition position) {
    IrFunction *function = lower_named_function(lw, name, lw->unit->void_type, false);
    function->is_noreturn = true;
    return ir_call(lw, function, (ExprList){0}, position);
}

static Operand dispatch(Lowerer *lw, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_UnexposedExpr:
    case CXCursor_ParenExpr:
    case CXCursor_PackExpansionExpr:
    case CXCursor_CompoundLiteralExpr:
        return unexposed_expression(lw, cursor);
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_ConceptSpecializationExpr:
    case CXCursor_RequiresExpr:
        return constant_expression(lw, cursor);
    case CXCursor_StringLiteral:
        return cxx_rvalue(ir_symbol(lw, ast_name(lw, cursor),
                                    lower_pointer_type(lw, lower_scalar_type(lw, IR_INTEGER, 1, true)),
                                    ast_position(lw, cursor)));
    case CXCursor_DeclRefExpr:
        return lower_reference(lw, cursor);
    case CXCursor_MemberRefExpr:
        return lower_member_access(lw, cursor);
    case CXCursor_CXXThisExpr:
        return cxx_rvalue(cxx_address(lw, lower_this(lw, ast_position(lw, cursor))));
    case CXCursor_CallExpr:
        return lower_call(lw, cursor);
    case CXCursor_UnaryOperator:
        return lower_unary(lw, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_ArraySubscriptExpr:
        return lower_binary(lw, cursor);
    case CXCursor_ConditionalOperator:
        return lower_conditional(lw, cursor);
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return lower_list(lw, cursor);
    case CXCursor_UnaryExpr:
        return lower_size_query(lw, cursor);
    case CXCursor_SizeOfPackExpr:
        return pack_size(lw, cursor);
    case CXCursor_LambdaExpr:
        return lower_lambda(lw, cursor);
    case CXCursor_StmtExpr:
        return lower_statement_expression(lw, cursor);
    case CXCursor_CXXNewExpr:
        return lower_new(lw, cursor);
    case CXCursor_CXXDeleteExpr:
        return lower_delete(lw, cursor);
    case CXCursor_CXXThrowExpr:
        return cxx_rvalue(lower_end_of_path(lw, "throw", ast_position(lw, cursor)));
    default:
        if (is_cast(cursor))
            return cast_expression(lw, cursor, false);
        return unknown_expression(lw, cursor, lower_expressions(lw, ast_expressions(lw, cursor)));
    }
}

Operand lower_expression(Lowerer *lw, CXCursor cursor) {
    if (!lower_enter(lw))
        return cxx_rvalue(ir_unknown(lw, "expression", lw->unit->int_type, lw->frame->position, (ExprList){0}));
    Operand operand = dispatch(lw, cursor);
    lower_leave(lw);
    return operand;
}

// A cast that is written to is a cast to a reference, even where an alias or a macro hides the `&`.
Operand lower_target(Lowerer *lw, CXCursor cursor) {
    CXCursor inner = cursor;
    for (Cursors parts; inner.kind == CXCursor_ParenExpr && (parts = ast_expressions(lw, inner)).count == 1;)
        inner = parts.items[0];
    return is_cast(inner) ? cast_expression(lw, inner, true) : lower_expression(lw, cursor);
}
