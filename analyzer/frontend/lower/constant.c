// Constants: what clang may evaluate, and what must stay symbolic because it rests on a template parameter or on a
// placeholder that recovery made up.
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

#include <string.h>

typedef struct PlaceholderSearch {
    Lowerer *lw;
    bool found;
} PlaceholderSearch;

static bool rests_on_placeholder(Lowerer *lw, CXCursor declaration) {
    bool is_value = declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_EnumConstantDecl;
    if (!is_value && !ast_is_function(declaration) && declaration.kind != CXCursor_TypedefDecl &&
        declaration.kind != CXCursor_TypeAliasDecl)
        return false;
    const void *identity = ast_identity(declaration);
    bool *known = map_get_pointer(&lw->unit->placeholders, identity);
    if (known)
        return *known;
    known = NEW(lw->arena, bool);
    map_put_pointer(lw->arena, &lw->unit->placeholders, identity, known);
    if (ast_is_recovered(lw, declaration))
        *known = is_value;
    else if (ast_origin(lw, declaration) == IR_PROJECT)
        *known = lower_mentions_placeholder(lw, ast_definition(declaration));
    return *known;
}

static enum CXChildVisitResult find_placeholder(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    PlaceholderSearch *search = data;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_TypeRef)
        search->found = rests_on_placeholder(search->lw, clang_getCursorReferenced(cursor));
    return search->found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool lower_mentions_placeholder(Lowerer *lw, CXCursor cursor) {
    if (!lw->unit->has_placeholders)
        return false;
    if (!lower_enter(lw))
        return true;
    PlaceholderSearch search = {lw, clang_isDeclaration(cursor.kind) && ast_is_recovered(lw, cursor)};
    if (!search.found && find_placeholder(cursor, cursor, &search) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, find_placeholder, &search);
    lower_leave(lw);
    return search.found;
}

const IrExpr *lower_evaluate(Lowerer *lw, CXCursor cursor, const IrType *type, IrPosition position) {
    CXEvalResult result = is_arithmetic(type) ? clang_Cursor_Evaluate(cursor) : NULL;
    if (!result)
        return NULL;
    const IrExpr *constant = NULL;
    if (clang_EvalResult_getKind(result) == CXEval_Int && type->kind != IR_FLOAT) {
        int64_t value = clang_EvalResult_isUnsignedInt(result) ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                                                               : clang_EvalResult_getAsLongLong(result);
        constant = ir_integer(lw, type, value, position);
    } else if (clang_EvalResult_getKind(result) == CXEval_Float && type->kind == IR_FLOAT) {
        IrExpr *real = ir_node(lw, IR_FLOAT_CONSTANT, type, position, 0, NULL);
        real->real = clang_EvalResult_getAsDouble(result);
        constant = real;
    }
    clang_EvalResult_dispose(result);
    return constant && !lower_mentions_placeholder(lw, cursor) ? constant : NULL;
}

const IrExpr *lower_constant_expression(Lowerer *lw, CXCursor cursor) {
    Lowerer detached = lower_detached(lw, lw->binding);
    detached.pack_index = lw->pack_index;
    const IrExpr *expr = cxx_decayed(&detached, lower_expression(&detached, cursor));
    if (ir_is_closed(expr, true))
        return expr;
    const char *spelling = ast_spelling(lw, cursor);
    return *spelling
               ? ir_symbol(lw, spelling, is_arithmetic(expr->type) ? expr->type : lw->unit->int_type, expr->position)
               : NULL;
}

const IrExpr *lower_constant_use(Lowerer *lw, const IrExpr *constant, IrPosition position) {
    IrExpr *use = ir_node(lw, constant->kind, constant->type, position, constant->operand_count, constant->operands);
    const IrExpr **operands = use->operands;
    *use = *constant;
    use->position = position;
    use->operands = operands;
    for (size_t i = 0; i < use->operand_count; i++)
        operands[i] = lower_constant_use(lw, operands[i], position);
    if (use->function)
        lower_note_reference(lw, use->function);
    return use;
}

static const IrExpr *size_of(Lowerer *lw, const IrType *type, IrPosition position) {
    const IrType *size_type = lw->unit->size_type;
    if (type->kind != IR_ARRAY || (!type->count_expr && type->count < 0))
        return ir_integer(lw, size_type, type->size, position);
    const IrExpr *count = type->count_expr ? ir_cast(lw, lower_constant_use(lw, type->count_expr, position), size_type)
                                           : ir_integer(lw, size_type, type->count, position);
    return ir_binary(lw, IR_MULTIPLY, count, size_of(lw, type->element, position), position);
}

static const IrType *queried_type(Lowerer *lw, CXCursor cursor) {
    Written written = {ast_text(lw, cursor), ast_children(lw, cursor)};
    if (written.children.count == 1 && clang_isExpression(written.children.items[0].kind)) {
        Lowerer unevaluated = lower_detached(lw, lw->binding);
        unevaluated.frame->self = lw->frame->self;
        unevaluated.frame->function->owner = lw->frame->function->owner;
        return lower_expression(&unevaluated, written.children.items[0]).type;
    }
    written.at += scan_name_length(written.at);
    scan_word(&written.at, "(");
    const IrType *type = lower_parse_type(lw, &written);
    // The text may be a macro's parameter.
    if (type->kind == IR_OPAQUE && *written.at == ')' && written.children.count == 1 && written.at[-1] != '>' &&
        !strstr(type->name, "::"))
        type = lower_named_type(lw, clang_getCursorReferenced(written.children.items[0]));
    return type;
}

// sizeof, alignof and noexcept.
Operand lower_size_query(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    const IrType *result = lower_type(lw, clang_getCursorType(cursor));
    const IrExpr *value = lower_evaluate(lw, cursor, result, position);
    if (value)
        return cxx_rvalue(value);
    if (result->kind == IR_BOOL)
        return cxx_rvalue(ir_symbol(lw, "noexcept", result, position));
    const IrType *type = without_reference(queried_type(lw, cursor));
    lower_finish_record(lw, type);
    if (string_starts_with(ast_text(lw, cursor), "sizeof"))
        return cxx_rvalue(size_of(lw, type, position));
    return cxx_rvalue(ir_integer(lw, lw->unit->size_type, type_info(type)->alignment, position));
}
