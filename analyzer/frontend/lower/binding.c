// Bindings of template parameters. A pattern that is used with known arguments is lowered once more under them,
// which stands in for the instantiation that clang never made.
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

#include <string.h>

// A template that recurs on a symbolic argument never ends. Past these it is read with its parameters unknown.
enum { MAX_GENERATION = 16, MAX_BINDINGS = 20000 };

uint64_t lower_hash_value(const IrExpr *expr) {
    if (!expr)
        return 0;
    uint64_t facts[] = {expr->kind,
                        expr->op,
                        (uint64_t)expr->integer,
                        hash_bytes(&expr->real, sizeof expr->real),
                        hash_of_string(expr->name),
                        (uintptr_t)expr->function};
    uint64_t hash = hash_bytes(facts, sizeof facts);
    for (size_t i = 0; i < expr->operand_count; i++)
        hash = hash_pair(hash, lower_hash_value(expr->operands[i]));
    return hash;
}

const TemplateArgument *lower_argument_named(TemplateArguments arguments, const char *name) {
    FOR_EACH (argument, arguments)
        if (string_equals(argument->name, name))
            return argument;
    return NULL;
}

const TemplateArgument *lower_bound(const Binding *binding, const char *name) {
    for (; binding; binding = binding->parent) {
        const TemplateArgument *argument = lower_argument_named(lower_arguments_of(binding), name);
        if (argument)
            return argument;
    }
    return NULL;
}

const char *lower_pack_element_name(Lowerer *lw, const char *pack, size_t index) {
    return arena_format(lw->unit->scratch, "%s#%zu", pack, index);
}

// `T` for T, or `N` for N, is what an unbound parameter lowers to anyway.
static bool says_nothing(const TemplateArgument *argument) {
    if (argument->type)
        return argument->type->kind == IR_OPAQUE && string_equals(argument->type->name, argument->name);
    return !*argument->name || !argument->value ||
           (argument->value->kind == IR_SYMBOL && string_equals(argument->value->name, argument->name));
}

static TemplateArguments telling_arguments(Arena *arena, TemplateArguments all) {
    TemplateArguments telling = {0};
    FOR_EACH (argument, all)
        if (!says_nothing(argument))
            PUSH(arena, telling,
                 (TemplateArgument){arena_strdup(arena, argument->name), argument->type, argument->value});
    return telling;
}

static const Binding *intern(Lowerer *lw, Binding wanted) {
    uint64_t key[] = {(uintptr_t)wanted.parent, (uintptr_t)wanted.owner, (uintptr_t)wanted.instance, 0};
    bool says_anything = wanted.instance;
    FOR_EACH (argument, wanted.arguments) {
        if (says_nothing(argument))
            continue;
        const uint64_t facts[] = {key[3], hash_of_string(argument->name), (uintptr_t)argument->type,
                                  lower_hash_value(argument->value)};
        key[3] = hash_bytes(facts, sizeof facts);
        says_anything = true;
    }
    if (!says_anything)
        return wanted.parent;
    Binding *binding = map_get(&lw->unit->bindings, key, sizeof key);
    if (binding)
        return binding;
    wanted.generation = wanted.instance || !lw->binding ? 0 : lw->binding->generation + 1;
    if (!wanted.instance && (wanted.generation > MAX_GENERATION || lw->unit->bindings.count > MAX_BINDINGS))
        return NULL;
    binding = arena_copy(lw->arena, &wanted, sizeof wanted);
    binding->arguments = telling_arguments(lw->arena, wanted.arguments);
    *map_slot(lw->arena, &lw->unit->bindings, key, sizeof key) = binding;
    return binding;
}

const Binding *lower_bind(Lowerer *lw, CXCursor owner, const Binding *parent, TemplateArguments arguments) {
    return intern(lw, (Binding){.parent = parent, .owner = ast_identity(owner), .arguments = arguments});
}

TemplateArgument lower_instance_argument(Lowerer *lw, CXCursor instance, unsigned index, const char *name) {
    TemplateArgument argument = {.name = name};
    enum CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(instance, index);
    if (kind == CXTemplateArgumentKind_Type)
        argument.type = lower_type(lw, clang_Cursor_getTemplateArgumentType(instance, index));
    else if (kind == CXTemplateArgumentKind_Integral)
        argument.value = ir_integer(lw, lw->unit->long_type, clang_Cursor_getTemplateArgumentValue(instance, index),
                                    lw->frame->position);
    return argument;
}

static TemplateArguments instance_arguments(Lowerer *lw, CXCursor instance) {
    TemplateArguments arguments = {0};
    enum CXCursorKind kind = ast_template_of(instance).kind;
    // The arguments are those of the primary template, and say nothing of a partial specialization's parameters.
    if (kind != CXCursor_ClassTemplate && kind != CXCursor_FunctionTemplate)
        return arguments;
    Cursors parameters = ast_parameters_of_instance(lw, instance);
    for (unsigned i = 0; i < parameters.count; i++)
        PUSH(lw->unit->scratch, arguments, lower_instance_argument(lw, instance, i, ast_name(lw, parameters.items[i])));
    return arguments;
}

const Binding *lower_bind_instance(Lowerer *lw, CXCursor instance, const IrType *type, const Binding *parent) {
    Binding wanted = {.parent = parent, .owner = ast_identity(ast_template_of(instance)), .instance = type};
    if (type)
        wanted.unread_in = lw->unit;
    else
        wanted.arguments = instance_arguments(lw, instance);
    return intern(lw, wanted);
}

// Code that clang instantiated never asks for a class's arguments, and in a template library they lead to thousands of
// further classes. So they are read when first needed.
TemplateArguments lower_arguments_of(const Binding *binding) {
    Unit *unit = binding->unread_in;
    if (unit) {
        Binding *read = (Binding *)binding;
        read->unread_in = NULL;
        Lowerer lw = lower_detached(&(Lowerer){.unit = unit, .arena = unit->module.arena}, NULL);
        read->arguments =
            telling_arguments(lw.arena, instance_arguments(&lw, type_info(binding->instance)->declaration));
    }
    return binding->arguments;
}

const Binding *lower_binding_for(const Binding *binding, CXCursor declaration) {
    for (; binding && clang_isDeclaration(declaration.kind); declaration = clang_getCursorSemanticParent(declaration)) {
        const void *identity = ast_identity(declaration);
        for (const Binding *link = binding; link; link = link->parent)
            if (link->owner == identity)
                return link;
    }
    return NULL;
}

static TemplateArgument default_argument(Lowerer *lw, CXCursor parameter) {
    TemplateArgument argument = {.name = ast_name(lw, parameter)};
    Written written = {ast_text_at(lw, clang_getCursorLocation(parameter)), ast_children(lw, parameter)};
    written.at += scan_name_length(written.at);
    if (!scan_word(&written.at, "="))
        return argument;
    if (parameter.kind == CXCursor_TemplateTypeParameter)
        argument.type = lower_parse_type(lw, &written);
    else if (written.children.count && clang_isExpression(written.children.items[written.children.count - 1].kind))
        argument.value = lower_constant_expression(lw, written.children.items[written.children.count - 1]);
    return argument;
}

void lower_default_template_arguments(Lowerer *lw, CXCursor owner, const Binding *parent,
                                      TemplateArguments *arguments) {
    Cursors parameters = ast_template_parameters(lw, owner);
    FOR_EACH (parameter, parameters) {
        const char *name = ast_name(lw, *parameter);
        if (!*name || lower_argument_named(*arguments, name))
            continue;
        Lowerer inner = *lw;
        inner.binding = lower_bind(lw, owner, parent, *arguments);
        PUSH(lw->unit->scratch, *arguments, default_argument(&inner, *parameter));
    }
}
