// `new` and `delete`.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/frontend/lower/variable.h"

static bool is_new_initializer(Lowerer *lw, CXCursor cursor, CXCursor last) {
    if (last.kind == CXCursor_InitListExpr || clang_getCursorType(last).kind == CXType_Invalid ||
        (last.kind == CXCursor_CallExpr && clang_getCursorReferenced(last).kind == CXCursor_Constructor))
        return true;
    const char *spelling = ast_spelling(lw, cursor);
    return string_ends_with(spelling, ")") || string_ends_with(spelling, "}");
}

// Placement arguments come before the type. The expressions after its name are its template arguments, or a count.
static bool follows_type_name(Lowerer *lw, CXCursor cursor, CXCursor part) {
    Cursors children = ast_children(lw, cursor);
    for (size_t i = 0; i < children.count && !clang_equalCursors(children.items[i], part); i++)
        if (children.items[i].kind == CXCursor_TemplateRef)
            return true;
    return false;
}

// The allocation function that the class or the project declares for these arguments, or NULL for the standard one.
static const IrExpr *call_own_operator(Lowerer *lw, CXCursor cursor, const IrType *type, const char *name,
                                       Operands arguments) {
    OpenCall call = {name, .arguments = arguments, .position = ast_position(lw, cursor)};
    if (type->kind == IR_RECORD && *ast_text(lw, cursor) != ':')
        call.candidates = lower_find_members(lw, type, name);
    if (!call.candidates.cursors.count)
        call.candidates = (Candidates){lower_project_names(lw, name)};
    Resolution resolution = lower_resolve(lw, &call);
    if (!resolution.function || resolution.score < 0 || resolution.function->position.file->origin != IR_PROJECT)
        return NULL;
    return cxx_invoke(lw, resolution, &call).expr;
}

Operand lower_new(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    const IrType *pointer = lower_written_type(lw, clang_getCursorType(cursor), ast_children(lw, cursor), NULL);
    if (pointer->kind != IR_POINTER)
        pointer = lower_pointer_type(lw, pointer);
    Cursors parts = ast_expressions(lw, cursor);
    CXCursor initializer = clang_getNullCursor();
    if (parts.count && is_new_initializer(lw, cursor, parts.items[parts.count - 1]))
        initializer = parts.items[--parts.count];

    const IrExpr *memory = NULL, *size = ir_integer(lw, lw->unit->size_type, pointer->element->size, position);
    bool is_array = false;
    Operands arguments = {0};
    PUSH(lw->unit->scratch, arguments, cxx_rvalue(size));
    FOR_EACH (part, parts) {
        Operand operand = lower_expression(lw, *part);
        if (ast_character_before(lw, clang_getRangeStart(clang_getCursorExtent(*part))) == '[') {
            size = ir_binary(lw, IR_MULTIPLY, size, cxx_passed(lw, operand, size->type), position);
            arguments.items[0] = cxx_rvalue(size);
            is_array = true;
        } else if (!follows_type_name(lw, cursor, *part))
            PUSH(lw->unit->scratch, arguments, operand);
    }
    memory = call_own_operator(lw, cursor, pointer->element, is_array ? "operator new[]" : "operator new", arguments);
    if (!memory && arguments.count == 2 && arguments.items[1].type->element)
        memory = cxx_decayed(lw, arguments.items[1]);
    if (!memory) {
        const IrType *raw = lower_pointer_type(lw, lw->unit->void_type);
        memory = ir_call(lw, lower_named_function(lw, "operator new", raw, false), EXPRS(size), position);
    }
    memory = ir_cast(lw, memory, pointer);
    if (is_array && ast_exists(initializer))
        lower_mark_unfollowed(lw, position, "the initialisation of a new array is not followed");
    if (is_array)
        return cxx_rvalue(memory);
    Variable *object = lower_new_variable(lw, "", pointer, position);
    IrStmt *declare = ir_statement(lw, IR_DECLARE, NULL, position);
    declare->variable = &object->ir;
    const IrExpr *address = ir_read(lw, &object->ir, position);
    const IrExpr *construct =
        ast_exists(initializer)
            ? cxx_initialize(lw, address, pointer->element, lower_initializer(lw, initializer, pointer->element))
            : cxx_default_initialize(lw, address, pointer->element);
    const IrExpr *keep = ir_store(lw, ir_address(lw, &object->ir, position), memory, pointer, position);
    return cxx_rvalue(construct ? ir_sequence(lw, declare, EXPRS(keep, construct, address), position) : memory);
}

Operand lower_delete(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    Operands operands = lower_expressions(lw, ast_expressions(lw, cursor));
    if (!operands.count)
        return cxx_rvalue(ir_zero(lw, lw->unit->void_type, position));
    const IrExpr *pointer = cxx_decayed(lw, operands.items[0]);
    IrExpr *destroy = NULL;
    if (pointer->type->kind == IR_POINTER && pointer->type->element->destructor) {
        const IrExpr *kept = cxx_address(lw, cxx_rvalue(pointer));
        const IrType *type = pointer->type;
        destroy = ir_call(lw, type->element->destructor, EXPRS(IR_NODE(lw, IR_LOAD, type, position, kept)), position);
        destroy->is_virtual = clang_CXXMethod_isVirtual(function_info(type->element->destructor)->declaration);
        pointer = IR_NODE(lw, IR_LOAD, type, position, kept->operands[kept->operand_count - 1]);
    }
    const char *text = ast_text(lw, cursor);
    bool is_array = scan_word(&text, "delete") && *text == '[';
    const IrExpr *release =
        call_own_operator(lw, cursor, pointer->type->element ? pointer->type->element : pointer->type,
                          is_array ? "operator delete[]" : "operator delete", OPERANDS(cxx_rvalue(pointer)));
    if (!release)
        release = ir_call(lw, lower_named_function(lw, "operator delete", lw->unit->void_type, false), EXPRS(pointer),
                          position);
    return cxx_rvalue(ir_sequence(lw, NULL, EXPRS(destroy, release), position));
}
