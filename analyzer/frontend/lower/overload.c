// Overload resolution and template argument deduction, for the calls in templates that clang leaves open. What is
// opaque fits anything, so the result is the best guess and not always the compiler's choice.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/type.h"

enum { MISFIT = -1000, CONVERTS = 1, MAY_FIT = 2, NEARLY_FITS = 3, FITS = 4 };

typedef struct Deduction {
    Lowerer *lw;
    Cursors parameters; // the template's
    TemplateArguments arguments;
} Deduction;

static bool deduce(Deduction *deduction, TemplateArgument argument) {
    FOR_EACH (parameter, deduction->parameters) {
        if (!string_equals(ast_name(deduction->lw, *parameter), argument.name))
            continue;
        if (!lower_argument_named(deduction->arguments, argument.name))
            PUSH(deduction->lw->unit->scratch, deduction->arguments, argument);
        return true;
    }
    return false;
}

static void deduce_value(Deduction *deduction, const IrExpr *pattern, const IrExpr *value) {
    while (pattern && pattern->kind == IR_CAST)
        pattern = pattern->operands[0];
    if (pattern && value && pattern->kind == IR_SYMBOL)
        deduce(deduction, (TemplateArgument){pattern->name, .value = value});
}

static void unify(Deduction *deduction, const IrType *pattern, const IrType *actual);

static void unify_classes(Deduction *deduction, const TypeInfo *pattern, const TypeInfo *actual) {
    Lowerer *lw = deduction->lw;
    if (!ast_exists(pattern->members) || !ast_exists(actual->members) ||
        ast_identity(pattern->members) != ast_identity(actual->members))
        return;
    Cursors parameters = ast_template_parameters(lw, pattern->members);
    FOR_EACH (parameter, parameters) {
        const char *name = ast_name(lw, *parameter);
        const TemplateArgument *wanted = lower_bound(pattern->binding, name),
                               *given = lower_bound(actual->binding, name);
        TemplateArgument unbound = {name};
        if (parameter->kind == CXCursor_TemplateTypeParameter)
            unbound.type = lower_opaque_type(lw, name);
        else
            unbound.value = ir_symbol(lw, name, lw->unit->int_type, lw->frame->position);
        wanted = wanted ? wanted : &unbound;
        given = given ? given : &unbound;
        if (wanted->type && given->type)
            unify(deduction, wanted->type, given->type);
        else
            deduce_value(deduction, wanted->value, given->value);
    }
}

static void unify(Deduction *deduction, const IrType *pattern, const IrType *actual) {
    Lowerer *lw = deduction->lw;
    if (pattern->kind == IR_OPAQUE) {
        deduce(deduction, (TemplateArgument){pattern->name, actual});
    } else if (pattern->kind == IR_RECORD && actual->kind == IR_RECORD) {
        unify_classes(deduction, type_info(pattern), type_info(actual));
    } else if (pattern->element && actual->element) {
        if (actual->kind == IR_ARRAY && actual->count >= 0)
            deduce_value(deduction, pattern->count_expr,
                         ir_integer(lw, lw->unit->int_type, actual->count, lw->frame->position));
        deduce_value(deduction, pattern->count_expr, actual->count_expr);
        unify(deduction, pattern->element, actual->element);
    }
}

static const IrType *type_taken(Lowerer *lw, const IrType *parameter, Operand argument) {
    if (parameter->is_reference && argument.kind == PLACE)
        return lower_indirect_type(lw, argument.type, true, argument.is_volatile);
    if (argument.type->kind == IR_ARRAY)
        return lower_indirect_type(lw, argument.type->element, false, argument.is_volatile);
    return argument.type;
}

// A parameter whose type says nothing, as `auto` and packs do, takes its argument's type under its own name.
static void deduce_from_arguments(Deduction *deduction, Cursors parameters, Operands arguments) {
    Lowerer *lw = deduction->lw;
    Arena *scratch = lw->unit->scratch;
    for (size_t i = 0; i < parameters.count; i++) {
        const IrType *type = lower_declared_type(lw, parameters.items[i], NULL), *bare = without_reference(type);
        const char *name = ast_name(lw, parameters.items[i]);
        if (lower_is_pack(parameters.items[i])) {
            size_t count = arguments.count > i ? arguments.count - i : 0;
            PUSH(scratch, deduction->arguments,
                 (TemplateArgument){name, NULL,
                                    ir_integer(lw, lw->unit->int_type, (int64_t)count, lw->frame->position)});
            for (size_t k = 0; k < count; k++)
                PUSH(scratch, deduction->arguments,
                     (TemplateArgument){lower_pack_element_name(lw, name, k),
                                        type_taken(lw, type, arguments.items[i + k])});
            return;
        }
        if (i >= arguments.count || arguments.items[i].kind == BRACED_LIST)
            continue;
        const IrType *taken = type_taken(lw, type, arguments.items[i]);
        if (bare->kind != IR_OPAQUE)
            unify(deduction, bare, without_reference(taken));
        else if (!deduce(deduction, (TemplateArgument){bare->name, without_reference(taken)}) &&
                 without_reference(taken)->kind != IR_OPAQUE && !is_arithmetic(taken))
            PUSH(scratch, deduction->arguments, (TemplateArgument){name, taken});
    }
}

// Two uses of one template whose known arguments differ.
static bool are_other_instances(const IrType *first, const IrType *second) {
    const Binding *binding = type_info(first)->binding, *other = type_info(second)->binding;
    if (!binding || !other || binding->owner != other->owner)
        return false;
    TemplateArguments arguments = lower_arguments_of(binding);
    FOR_EACH (a, arguments) {
        const TemplateArgument *b = lower_argument_named(lower_arguments_of(other), a->name);
        if (b && a->type && b->type && a->type != b->type && a->type->kind != IR_OPAQUE && b->type->kind != IR_OPAQUE &&
            !type_info(a->type)->is_dependent && !type_info(b->type)->is_dependent)
            return true;
        if (b && a->value && b->value && a->value->kind == IR_INTEGER_CONSTANT &&
            b->value->kind == IR_INTEGER_CONSTANT && a->value->integer != b->value->integer)
            return true;
    }
    return false;
}

static int fit(Lowerer *lw, const IrType *parameter, Operand argument) {
    const IrType *to = without_reference(parameter), *from = argument.type;
    if (to == from)
        return FITS;
    if (to->kind == IR_OPAQUE || from->kind == IR_OPAQUE)
        return MAY_FIT;
    if (to->element && from->element) {
        if (to->element == from->element)
            return FITS;
        bool is_open = to->element->kind == IR_OPAQUE || from->element->kind == IR_OPAQUE;
        bool converts = to->element->kind == IR_VOID || from->element->kind == IR_VOID ||
                        (to->element->kind >= IR_POINTER && from->element->kind == to->element->kind);
        return is_open ? MAY_FIT : converts ? CONVERTS : MISFIT;
    }
    if (to->kind == IR_RECORD && from->kind == IR_RECORD)
        return are_other_instances(from, to) ? MISFIT : cxx_derives_from(lw, from, to) ? NEARLY_FITS : 0;
    if (to->kind == IR_RECORD)
        return lower_own_members(lw, to, CONSTRUCTORS).count ? 0 : MISFIT;
    if (from->kind == IR_RECORD)
        return lower_find_members(lw, from, CONVERSIONS).cursors.count ? 0 : MISFIT;
    if (is_arithmetic(to) && is_arithmetic(from))
        return to->kind == from->kind ? MAY_FIT : CONVERTS;
    bool is_null = argument.kind == RVALUE && argument.expr->kind == IR_INTEGER_CONSTANT && !argument.expr->integer;
    return to->kind == IR_BOOL || is_null ? CONVERTS : MISFIT;
}

static bool takes_count(Lowerer *lw, CXCursor function, size_t count) {
    Cursors parameters = ast_parameters(lw, function);
    if (parameters.count && lower_is_pack(parameters.items[parameters.count - 1]))
        return count + 1 >= parameters.count;
    if (count >= parameters.count)
        return count == parameters.count || clang_isFunctionTypeVariadic(clang_getCursorType(function));
    return ast_exists(clang_Cursor_getVarDeclInitializer(parameters.items[count]));
}

// A member template of an instantiated class has no body of its own.
static CXCursor as_written(CXCursor function) {
    CXCursor pattern = function.kind == CXCursor_FunctionTemplate ? ast_template_of(function) : clang_getNullCursor();
    return ast_definition(ast_exists(pattern) ? pattern : function);
}

static const Binding *outer_binding(Lowerer *lw, const OpenCall *call, CXCursor function) {
    CXCursor parent = clang_getCursorSemanticParent(function);
    const IrType *owner = call->candidates.owner ? call->candidates.owner : call->object ? call->object->type : NULL;
    const Binding *binding = owner ? lower_binding_for(type_info(owner)->binding, parent) : NULL;
    return binding ? binding : lower_binding_for(lw->binding, parent);
}

static IrFunction *instantiate(Lowerer *lw, const OpenCall *call, CXCursor candidate) {
    CXCursor function = as_written(candidate);
    const Binding *outer = outer_binding(lw, call, function);
    if (candidate.kind == CXCursor_FunctionTemplate && !outer &&
        ast_is_record(clang_getCursorSemanticParent(candidate)))
        outer = type_info(lower_named_type(lw, clang_getCursorSemanticParent(candidate)))->binding;
    if (function.kind != CXCursor_FunctionTemplate)
        return lower_function(lw, function, outer);
    Lowerer inside = lower_detached(lw, outer);
    Deduction deduction = {&inside, ast_template_parameters(lw, function)};
    if (call->explicit_arguments) {
        Written written = *call->explicit_arguments;
        deduction.arguments = lower_parse_arguments(lw, &written, function);
    }
    deduce_from_arguments(&deduction, ast_parameters(lw, function), call->arguments);
    lower_default_template_arguments(lw, function, outer, &deduction.arguments);
    CXCursor special = lower_specialization(lw, function, &deduction.arguments);
    if (special.kind != CXCursor_FunctionTemplate)
        return lower_function(lw, special, NULL);
    return lower_function(lw, function, lower_bind(lw, function, outer, deduction.arguments));
}

static int score_of(Lowerer *lw, IrFunction *function, CXCursor candidate, Operands arguments) {
    TypeList types = lower_parameter_types(lw, function);
    int score = 0;
    for (size_t i = 0; i < types.count && i < arguments.count; i++)
        score += 4 * fit(lw, types.items[i], arguments.items[i]);
    // A host overload gives way to one for the device.
    bool is_other_side = lw->frame->function->ir.is_device && !function->is_device;
    // An overload that seems to call itself is more likely passing the work on to another.
    CXCursor caller = lw->frame->function->declaration;
    bool is_caller = ast_exists(caller) && ast_identity(caller) == ast_identity(function_info(function)->declaration);
    return score + (is_other_side || is_caller ? 0 : 2) + (candidate.kind != CXCursor_FunctionTemplate);
}

Resolution lower_resolve(Lowerer *lw, const OpenCall *call) {
    Resolution best = {0};
    if (!lower_enter(lw))
        return best;
    FOR_EACH (candidate, call->candidates.cursors) {
        if (!ast_is_function(*candidate) || clang_CXXMethod_isDeleted(*candidate) ||
            (call->explicit_arguments && *call->explicit_arguments->at == '<' &&
             candidate->kind != CXCursor_FunctionTemplate) ||
            !takes_count(lw, *candidate, call->arguments.count))
            continue;
        IrFunction *function = instantiate(lw, call, *candidate);
        int score = score_of(lw, function, *candidate, call->arguments);
        if (!best.function || score > best.score)
            best = (Resolution){function, *candidate, score};
        else if (score == best.score && function != best.function && !function_info(function)->has_this)
            best.is_tied = true;
    }
    lower_leave(lw);
    return best;
}

// A function that is named without being called.
IrFunction *lower_resolve_address(Lowerer *lw, const OpenCall *call) {
    FOR_EACH (candidate, call->candidates.cursors)
        if (ast_is_function(*candidate))
            return instantiate(lw, call, *candidate);
    return NULL;
}
