// Reads the many things that libclang shows as a call: functions, methods, operators, constructors and launches.
#include "analyzer/frontend/lower/call.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"

#include <string.h>

// A default argument is a node with no children and no place in the source.
static bool is_defaulted(CXCursor argument) {
    return argument.kind == CXCursor_UnexposedExpr && clang_Range_isNull(clang_getCursorExtent(argument));
}

static Cursors written_arguments(Lowerer *lw, CXCursor call) {
    Cursors arguments = {0};
    for (int i = 0, count = clang_Cursor_getNumArguments(call); i < count; i++) {
        CXCursor argument = clang_Cursor_getArgument(call, (unsigned)i);
        if (is_defaulted(argument))
            break;
        PUSH(lw->unit->scratch, arguments, argument);
    }
    return arguments;
}

static CXCursor unwrapped(Lowerer *lw, CXCursor cursor) {
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr) {
        Cursors inner = ast_expressions(lw, cursor);
        if (inner.count != 1)
            break;
        cursor = inner.items[0];
    }
    return cursor;
}

static Resolution resolved(Lowerer *lw, CXCursor declaration, const Operand *object) {
    const Binding *binding = lower_binding_for(lw->binding, declaration);
    if (object && !binding)
        binding = lower_binding_for(type_info(object->type)->binding, declaration);
    return (Resolution){lower_function(lw, declaration, binding), declaration};
}

static bool are_constants(Operands operands) {
    FOR_EACH (operand, operands)
        if (!operand->constant && !operand->is_literal &&
            (operand->kind != RVALUE || !ir_is_closed(operand->expr, false)))
            return false;
    return true;
}

// The class of a variable is the one that it was declared with.
static bool may_be_overridden(Lowerer *lw, CXCursor cursor, CXCursor declaration, const Operand *object) {
    if (!object || !clang_CXXMethod_isVirtual(declaration) ||
        ast_exists(ast_child_of_kind(declaration, CXCursor_CXXFinalAttr)) ||
        ast_exists(ast_child_of_kind(type_info(object->type)->members, CXCursor_CXXFinalAttr)))
        return false;
    bool is_operator = string_starts_with(ast_name(lw, declaration), "operator");
    return (is_operator || clang_Cursor_isDynamicCall(cursor)) && object->kind == PLACE &&
           object->expr->kind != IR_ADDRESS;
}

static Operand resolved_call(Lowerer *lw, CXCursor cursor, CXCursor declaration, OpenCall *call) {
    call->is_virtual = may_be_overridden(lw, cursor, declaration, call->object);
    if (declaration.kind == CXCursor_ConversionFunction && call->object && type_info(call->object->type)->is_closure)
        return lower_lambda_as_pointer(lw, call->object->type, call->position);
    Resolution resolution = resolved(lw, declaration, call->object);
    IrFunction *function = resolution.function;
    bool is_assignment = function->role == IR_COPY_ASSIGNMENT || function->role == IR_MOVE_ASSIGNMENT;
    if (is_assignment && clang_CXXMethod_isDefaulted(declaration) && call->object && call->arguments.count == 1)
        return cxx_assign(lw, *call->object, call->arguments.items[0], call->position);
    // A constexpr function of constants: clang knows the answer even where we cannot see the body.
    if (is_arithmetic(function->result) && !function->is_unresolved && !call->is_virtual &&
        are_constants(call->arguments) &&
        (!call->object || call->object->is_literal || !call->object->type->fields.count)) {
        const IrExpr *value = lower_evaluate(lw, cursor, function->result, call->position);
        if (value)
            return cxx_rvalue(value);
    }
    return cxx_invoke(lw, resolution, call);
}

static Operand construction(Lowerer *lw, CXCursor cursor, CXCursor constructor) {
    OpenCall call = {.arguments = lower_expressions(lw, written_arguments(lw, cursor)),
                     .position = ast_position(lw, cursor)};
    const IrType *type = lower_type(lw, clang_getCursorType(cursor));
    if (type->kind == IR_ARRAY)
        return cxx_default_value(lw, type, false, call.position);
    if (ast_exists(constructor) && !clang_CXXMethod_isDefaulted(constructor))
        return cxx_invoke(lw, resolved(lw, constructor, NULL), &call);
    if (call.arguments.count)
        return cxx_construct(lw, type, call.arguments, call.position);
    const char *spelling = ast_spelling(lw, cursor);
    return cxx_default_value(lw, type, string_ends_with(spelling, ")") || string_ends_with(spelling, "}"),
                             call.position);
}

// `T(arguments)` in a template. The expressions in the type come first among the children.
static Operand unresolved_construction(Lowerer *lw, CXCursor cursor) {
    CXType clang_type = clang_getCursorType(cursor);
    Written written = {ast_string(lw->unit->scratch, clang_getTypeSpelling(clang_type)), ast_children(lw, cursor)};
    const IrType *type = lower_written_type(lw, clang_type, written.children, NULL);
    if (strpbrk(written.at, "<("))
        lower_parse_type(lw, &written);
    Cursors arguments = {0};
    for (size_t i = written.next; i < written.children.count; i++)
        if (ast_is_expression(written.children.items[i]))
            PUSH(lw->unit->scratch, arguments, written.children.items[i]);
    return cxx_construct(lw, type, lower_expressions(lw, arguments), ast_position(lw, cursor));
}

static Operand operator_call(Lowerer *lw, CXCursor cursor, CXCursor callee, Cursors arguments) {
    Operands operands = lower_expressions(lw, arguments);
    OpenCall call = {.arguments = operands, .position = ast_position(lw, cursor)};
    CXCursor declaration = clang_getCursorReferenced(callee);
    if (!ast_is_function(declaration)) {
        lower_look_up(lw, callee, ast_children(lw, callee), &call);
        const char *spelling = string_starts_with(call.name, "operator") ? call.name + strlen("operator") : "?";
        return cxx_operator(lw, spelling, operands, call.position);
    }
    if (declaration.kind != CXCursor_FunctionDecl && operands.count) {
        call.object = operands.items;
        call.arguments = (Operands){operands.items + 1, operands.count - 1};
    }
    return resolved_call(lw, cursor, declaration, &call);
}

// Fills in the call's object and candidates. Returns false if the callee is a value, such as a functor.
static bool read_callee(Lowerer *lw, CXCursor callee, OpenCall *call) {
    CXCursor declaration = clang_getCursorReferenced(callee);
    bool is_member = callee.kind == CXCursor_MemberRefExpr;
    bool is_substituted = !is_member && !ast_exists(declaration) && !lower_is_dependent(clang_getCursorType(callee));
    if ((!is_member && callee.kind != CXCursor_DeclRefExpr) || is_substituted ||
        (clang_isDeclaration(declaration.kind) && !ast_is_function(declaration)))
        return false;
    Cursors children = ast_children(lw, callee);
    if (is_member) {
        Operand object = lower_member_object(lw, callee, children);
        call->object = arena_copy(lw->unit->scratch, &object, sizeof object);
    }
    if (!ast_is_function(declaration))
        lower_look_up(lw, callee, children, call);
    return true;
}

// Only the pointer's type tells which arguments, and whether the result, are references.
static Operand call_of_value(Lowerer *lw, CXCursor cursor, CXCursor callee, Operand value, OpenCall *call) {
    CXType type = lower_innermost_type(clang_getCursorType(callee)), result = clang_getCursorType(cursor);
    if (type.kind == CXType_FunctionProto) {
        result = clang_getResultType(type);
        for (int i = 0, count = clang_getNumArgTypes(type); i < count; i++)
            PUSH(lw->unit->scratch, call->pointer_parameters, lower_type(lw, clang_getArgType(type, (unsigned)i)));
    }
    return cxx_call_value(lw, value, call, lower_type(lw, result));
}

Operand lower_call_of(Lowerer *lw, CXCursor cursor, CXCursor callee, Cursors arguments) {
    callee = unwrapped(lw, callee);
    OpenCall call = {.position = ast_position(lw, cursor)};
    bool is_named = read_callee(lw, callee, &call);
    Operand value = is_named ? (Operand){0} : lower_expression(lw, callee);
    call.arguments = lower_expressions(lw, arguments);
    if (!is_named)
        return call_of_value(lw, cursor, callee, value, &call);
    CXCursor declaration = clang_getCursorReferenced(callee);
    return ast_is_function(declaration) ? resolved_call(lw, cursor, declaration, &call) : cxx_call(lw, &call);
}

static const IrExpr *launched_kernel(Lowerer *lw, CXCursor callee, OpenCall *call, Resolution *resolution) {
    CXCursor declaration = clang_getCursorReferenced(callee);
    if (!read_callee(lw, callee, call))
        return cxx_decayed(lw, lower_expression(lw, callee));
    *resolution = ast_is_function(declaration) ? resolved(lw, declaration, NULL) : lower_resolve(lw, call);
    if (resolution->function)
        return ir_function_address(lw, resolution->function, call->position);
    return ir_unknown(lw, call->name, lower_pointer_type(lw, lw->unit->void_type), call->position, (ExprList){0});
}

static Operand launch(Lowerer *lw, CXCursor cursor, CXCursor callee, CXCursor configuration) {
    OpenCall call = {.arguments = lower_expressions(lw, written_arguments(lw, cursor)),
                     .position = ast_position(lw, cursor)};
    Resolution resolution = {0};
    ExprList operands = {0};
    PUSH(lw->unit->scratch, operands, launched_kernel(lw, unwrapped(lw, callee), &call, &resolution));
    Operands given = lower_expressions(lw, written_arguments(lw, unwrapped(lw, configuration)));
    for (size_t i = 0; i < IR_LAUNCH_ARGUMENTS - IR_LAUNCH_GRID; i++)
        PUSH(lw->unit->scratch, operands,
             i < given.count ? cxx_decayed(lw, given.items[i]) : ir_zero(lw, lw->unit->size_type, call.position));
    cxx_pass_arguments(lw, resolution, &call, &operands);
    return cxx_rvalue(ir_node(lw, IR_LAUNCH, lw->unit->void_type, call.position, operands.count, operands.items));
}

static bool may_write_through(Lowerer *lw, CXType parameter) {
    parameter = clang_getCanonicalType(parameter);
    CXType target = clang_getPointeeType(parameter);
    return target.kind != CXType_Invalid && parameter.kind != CXType_RValueReference &&
           !clang_isConstQualifiedType(target) && !lower_type(lw, target)->is_empty;
}

// Template libraries compute with types: `Int<6> operator*(Int<2>, Int<3>)`. Such a call has done its work once it is
// compiled. Most calls in CuTe are of this kind, and none of their bodies need be read.
static bool is_computed_by_type(Lowerer *lw, CXCursor cursor, CXCursor declaration) {
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (type.kind != CXType_Record || !ast_is_function(declaration) || clang_Type_getSizeOf(type) < 0 ||
        !lower_is_empty(lw, lower_type(lw, type)) || lower_type(lw, type)->destructor ||
        !lower_only_computes(lw, declaration))
        return false;
    CXType function = clang_getCursorType(declaration);
    for (int i = 0, count = clang_getNumArgTypes(function); i < count; i++)
        if (may_write_through(lw, clang_getArgType(function, (unsigned)i)))
            return false;
    return declaration.kind == CXCursor_Constructor || lower_role(declaration) == IR_PLAIN_FUNCTION ||
           clang_CXXMethod_isConst(declaration);
}

// What is left of such a call is whatever its object and arguments do.
static Operand empty_result(Lowerer *lw, CXCursor cursor, Cursors parts) {
    ExprList steps = {0};
    FOR_EACH (part, parts) {
        CXCursor inner = unwrapped(lw, *part);
        if (inner.kind == CXCursor_DeclRefExpr || is_defaulted(*part))
            continue;
        bool is_method = inner.kind == CXCursor_MemberRefExpr && ast_is_function(clang_getCursorReferenced(inner));
        Operand operand =
            is_method ? lower_member_object(lw, inner, ast_children(lw, inner)) : lower_expression(lw, *part);
        const IrExpr *effect = cxx_discarded(lw, operand);
        if (effect->operand_count || effect->function)
            PUSH(lw->unit->scratch, steps, effect);
    }
    IrPosition position = ast_position(lw, cursor);
    PUSH(lw->unit->scratch, steps, ir_zero(lw, lower_type(lw, clang_getCursorType(cursor)), position));
    return cxx_rvalue(ir_sequence(lw, NULL, steps, position));
}

Operand lower_call(Lowerer *lw, CXCursor cursor) {
    int count = clang_Cursor_getNumArguments(cursor);
    if (count < 0)
        return unresolved_construction(lw, cursor);
    CXCursor declaration = clang_getCursorReferenced(cursor);
    Cursors parts = ast_expressions(lw, cursor);
    if (is_computed_by_type(lw, cursor, declaration))
        return empty_result(lw, cursor, parts);
    // A copy that may be elided names no constructor. In a template, the call `Functor()(value)` names its callee's.
    bool constructs = declaration.kind == CXCursor_Constructor && !lower_is_dependent(clang_getCursorType(cursor));
    if (constructs || parts.count <= (size_t)count)
        return construction(lw, cursor, declaration);
    if (count && ast_node(parts.items[0]) == ast_node(clang_Cursor_getArgument(cursor, 0)))
        return operator_call(lw, cursor, unwrapped(lw, parts.items[1]), written_arguments(lw, cursor));
    if (parts.count == (size_t)count + 2)
        return launch(lw, cursor, parts.items[0], parts.items[1]);
    return lower_call_of(lw, cursor, parts.items[0], written_arguments(lw, cursor));
}
