// Makes the IR of a call once its operands are known: the object, the conversions and the default arguments.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

// With no signature to go by, an argument is a value. Only an object in shared memory is taken to be a reference.
static const IrExpr *passed_as_it_is(Lowerer *lw, Operand operand) {
    bool is_scratch = operand.type->kind == IR_OPAQUE && cxx_is_in_shared(operand) && operand.expr->kind == IR_ADDRESS;
    return is_scratch ? operand.expr : cxx_decayed(lw, operand);
}

static const IrExpr *default_argument(Lowerer *lw, Resolution resolution, size_t index, const IrType *type,
                                      IrPosition position) {
    const FunctionInfo *function = function_info(resolution.function);
    CXCursor declarations[] = {resolution.declaration, function->signature, function->declaration};
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        Cursors parameters = ast_parameters(lw, declarations[i]);
        CXCursor value = index < parameters.count ? clang_Cursor_getVarDeclInitializer(parameters.items[index])
                                                  : clang_getNullCursor();
        if (!ast_exists(value))
            continue;
        Lowerer inner = *lw;
        inner.binding = function->binding;
        return cxx_passed(&inner, lower_initializer(&inner, value, type), type);
    }
    return ir_unknown(lw, "default argument", type, position, (ExprList){0});
}

void cxx_pass_arguments(Lowerer *lw, Resolution resolution, const OpenCall *call, ExprList *values) {
    IrFunction *function = resolution.function;
    TypeList types =
        function && !function->is_unresolved ? lower_parameter_types(lw, function) : call->pointer_parameters;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call->arguments.items[i];
        const IrType *type = i < types.count ? types.items[i] : NULL;
        // Among overloads that fit equally well, no one's conversions are the right ones.
        if (type && resolution.is_tied && argument.kind != BRACED_LIST)
            type = type->is_reference ? lower_indirect_type(lw, argument.type, true, argument.is_volatile) : NULL;
        PUSH(lw->unit->scratch, *values, type ? cxx_passed(lw, argument, type) : passed_as_it_is(lw, argument));
    }
    for (size_t i = call->arguments.count; function && i < types.count; i++)
        PUSH(lw->unit->scratch, *values, default_argument(lw, resolution, i, types.items[i], call->position));
}

// Of tied overloads, such as those of max(), the result has the type of the argument that it follows.
static const IrType *tied_result(Lowerer *lw, IrFunction *function, Operands arguments) {
    TypeList types = lower_parameter_types(lw, function);
    for (size_t i = 0; i < types.count && i < arguments.count; i++)
        if (without_reference(types.items[i]) == function->result && arguments.items[i].type->kind == IR_OPAQUE)
            return arguments.items[i].type;
    return function->result;
}

static bool is_cast_function(const IrFunction *function) {
    static const char *const names[] = {"std::move", "std::forward", "cuda::std::move", "cuda::std::forward"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals(function->qualified_name, names[i]))
            return true;
    return false;
}

// The body of a container's push_back is not followed, so the copy that it makes of an owner is spelled out.
static void copy_into_container(Lowerer *lw, const IrFunction *function, const OpenCall *call, ExprList *values) {
    if (!string_starts_with(function->qualified_name, "std::") || !string_equals(function->name, "push_back") ||
        call->arguments.count != 1 || values->count != 2)
        return;
    const IrType *passed = values->items[1]->type;
    Operand given = call->arguments.items[0];
    if (passed->kind != IR_POINTER || passed->element->kind != IR_RECORD || !passed->element->destructor)
        return;
    Operand source = cxx_place(values->items[1], call->position);
    source.is_expiring = given.kind != PLACE || given.is_expiring;
    values->items[1] = cxx_address(lw, cxx_copy(lw, source));
}

Operand cxx_invoke(Lowerer *lw, Resolution resolution, const OpenCall *call) {
    IrFunction *function = resolution.function;
    const FunctionInfo *info = function_info(function);
    if (call->arguments.count == 1 && is_cast_function(function)) {
        Operand operand = call->arguments.items[0];
        operand.is_expiring |= string_equals(function->name, "move");
        return operand;
    }
    if (call->arguments.count &&
        (string_equals(function->name, "__builtin_expect") || string_equals(function->name, "__builtin_launder")))
        return call->arguments.items[0];
    if (call->arguments.count && string_equals(function->name, "__builtin_addressof"))
        return cxx_rvalue(cxx_address(lw, call->arguments.items[0]));
    if (info->has_deduced_result && !function->is_lowered) {
        function->is_lowered = true;
        lower_body(lw, function);
    }
    bool is_new_object = !call->object && function->role >= IR_CONSTRUCTOR && function->role <= IR_MOVE_CONSTRUCTOR;
    Operand object = is_new_object ? cxx_construction(lw, info->owner, call->position) : (Operand){0};
    ExprList values = {0};
    if (is_new_object)
        PUSH(lw->unit->scratch, values, object.target);
    else if (info->has_this)
        PUSH(lw->unit->scratch, values,
             cxx_address(lw, cxx_base(lw, call->object ? *call->object : lower_this(lw, call->position), info->owner)));
    cxx_pass_arguments(lw, resolution, call, &values);
    copy_into_container(lw, function, call, &values);
    IrExpr *expr = ir_call(lw, function, values, call->position);
    expr->is_virtual = call->is_virtual;
    if (resolution.is_tied)
        expr->type = tied_result(lw, function, call->arguments);
    object.expr = expr;
    return is_new_object ? object : cxx_result(expr);
}

static Operand unresolved_call(Lowerer *lw, const char *name, const Operand *object, const OpenCall *call) {
    ExprList values = {0};
    if (object)
        PUSH(lw->unit->scratch, values, cxx_address(lw, *object));
    cxx_pass_arguments(lw, (Resolution){0}, call, &values);
    IrFunction *function = lower_named_function(lw, name, lower_opaque_type(lw, "auto"), true);
    return cxx_rvalue(ir_call(lw, function, values, call->position));
}

// `result` is the type of a call through a pointer.
Operand cxx_call_value(Lowerer *lw, Operand callee, const OpenCall *call, const IrType *result) {
    Operand answer;
    if (cxx_call_member(lw, callee, "operator()", call->arguments, call->position, &answer))
        return answer;
    bool is_function = callee.type == lower_opaque_type(lw, "function") || callee.type->kind == IR_POINTER;
    const IrExpr *address = callee.kind == RVALUE || is_function ? cxx_decayed(lw, callee) : NULL;
    if (address && address->kind == IR_FUNCTION_ADDRESS && address->function->role != IR_LAMBDA)
        return cxx_invoke(lw, (Resolution){address->function, function_info(address->function)->signature}, call);
    if (!is_function) {
        bool is_variable = callee.kind == PLACE && callee.expr->kind == IR_ADDRESS;
        return unresolved_call(lw, is_variable ? callee.expr->variable->name : "operator()", &callee, call);
    }
    ExprList values = {0};
    PUSH(lw->unit->scratch, values, address);
    cxx_pass_arguments(lw, (Resolution){0}, call, &values);
    return cxx_result(ir_node(lw, IR_CALL, result, call->position, values.count, values.items));
}

// `init(&barrier, 1)` finds cuda::init, which a modelled header declares beside the class of the argument.
static void add_functions_beside_class(Lowerer *lw, const IrType *type, const char *name, Cursors *found) {
    while (type->element)
        type = type->element;
    if (type->kind != IR_RECORD || ast_origin(lw, type_info(type)->members) != IR_MODELLED)
        return;
    CXCursor scope = clang_getCursorLexicalParent(type_info(type)->members);
    Cursors neighbours = scope.kind == CXCursor_Namespace ? ast_children(lw, scope) : (Cursors){0};
    FOR_EACH (neighbour, neighbours)
        if (ast_is_function(*neighbour) && string_equals(ast_name(lw, *neighbour), name))
            PUSH(lw->unit->scratch, *found, *neighbour);
}

Operand cxx_call(Lowerer *lw, const OpenCall *call) {
    Resolution resolution = lower_resolve(lw, call);
    if (!resolution.function && !call->object && !call->candidates.owner) {
        // Lookup by the arguments' types sees what is declared after the template too.
        OpenCall later = *call;
        later.candidates.cursors = lower_project_names(lw, call->name);
        FOR_EACH (argument, call->arguments)
            add_functions_beside_class(lw, argument->type, call->name, &later.candidates.cursors);
        resolution = lower_resolve(lw, &later);
    }
    if (resolution.function)
        return cxx_invoke(lw, resolution, call);
    if (call->object && *call->name == '~')
        return cxx_rvalue(ir_cast(lw, cxx_discarded(lw, *call->object), lw->unit->void_type));
    Operand member = call->object ? *call->object : (Operand){0};
    if (call->object && cxx_member(lw, &member, clang_getNullCursor(), call->name, call->position))
        return cxx_call_value(lw, member, call, lower_opaque_type(lw, "auto"));
    return unresolved_call(lw, call->name, call->object, call);
}

bool cxx_call_member(Lowerer *lw, Operand object, const char *name, Operands arguments, IrPosition position,
                     Operand *result) {
    OpenCall call = {name, lower_find_members(lw, object.type, name), NULL, &object, arguments, position};
    Resolution resolution = lower_resolve(lw, &call);
    if (!resolution.function || resolution.score < 0 || clang_CXXMethod_isDefaulted(resolution.declaration))
        return false;
    *result = cxx_invoke(lw, resolution, &call);
    return true;
}
