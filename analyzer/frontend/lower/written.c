// Reads dependent types and qualified names from their text, such as `typename Tile<T, N + 1>::Storage`. libclang
// gives no structure for these, only a flat list of the names and expressions in them, which the text puts in order.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

#include <string.h>

static CXCursor take_expression(Written *written) {
    while (written->next < written->children.count) {
        CXCursor child = written->children.items[written->next++];
        if (clang_isExpression(child.kind))
            return child;
    }
    return clang_getNullCursor();
}

static bool skip_specifiers(Written *written) {
    static const char *const ignored[] = {"const",    "typename", "struct",   "class",      "union",       "enum",
                                          "template", "...",      "restrict", "__restrict", "__restrict__"};
    bool is_volatile = false;
    for (const char *before = NULL; before != written->at;) {
        before = written->at = scan_blank(written->at);
        is_volatile |= scan_word(&written->at, "volatile");
        for (size_t i = 0; i < COUNT_OF(ignored); i++)
            scan_word(&written->at, ignored[i]);
    }
    return is_volatile;
}

static const IrType *parse_builtin(Lowerer *lw, Written *written) {
    static const struct {
        const char *word;
        IrTypeKind kind;
        int size; // 0 leaves the size as it is
    } keywords[] = {{"unsigned", IR_INTEGER, 0}, {"signed", IR_INTEGER, 0}, {"char", IR_INTEGER, 1},
                    {"short", IR_INTEGER, 2},    {"long", IR_INTEGER, 8},   {"int", IR_INTEGER, 0},
                    {"float", IR_FLOAT, 4},      {"double", IR_FLOAT, 8},   {"bool", IR_BOOL, 1},
                    {"void", IR_VOID, 1}};
    const char *start = written->at;
    IrTypeKind kind = IR_INTEGER;
    int size = 4;
    bool is_signed = true;
    for (const char *before = NULL; before != written->at;) {
        before = written->at;
        for (size_t i = 0; i < COUNT_OF(keywords); i++) {
            if (!scan_word(&written->at, keywords[i].word))
                continue;
            kind = keywords[i].kind;
            size = keywords[i].size ? keywords[i].size : size;
            is_signed &= i != 0 && kind != IR_BOOL && kind != IR_VOID;
        }
    }
    return written->at == start ? NULL : lower_scalar_type(lw, kind, size, is_signed);
}

static CXCursor find_reference(Lowerer *lw, const Written *written, const char *name) {
    FOR_EACH (child, written->children) {
        if (child->kind != CXCursor_TypeRef && child->kind != CXCursor_TemplateRef)
            continue;
        CXCursor declaration = clang_getCursorReferenced(*child);
        if (string_equals(ast_name(lw, declaration), name))
            return declaration;
    }
    return clang_getNullCursor();
}

TemplateArguments lower_parse_arguments(Lowerer *lw, Written *written, CXCursor owner) {
    TemplateArguments arguments = {0};
    Cursors parameters = ast_template_parameters(lw, owner);
    // A macro can hide the text. The expressions still give the values.
    bool has_text = *written->at == '<';
    const char *end = has_text ? scan_angles(written->at) : written->at;
    FOR_EACH (parameter, parameters) {
        if (has_text && ((*written->at != '<' && *written->at != ',') || *scan_blank(written->at + 1) == '>'))
            break;
        const char *next = has_text ? scan_argument(++written->at) : written->at;
        TemplateArgument argument = {.name = ast_name(lw, *parameter)};
        if (parameter->kind == CXCursor_NonTypeTemplateParameter) {
            CXCursor value = take_expression(written);
            argument.value = ast_exists(value) ? lower_constant_expression(lw, value) : NULL;
        } else if (parameter->kind == CXCursor_TemplateTypeParameter && has_text) {
            argument.type = lower_parse_type(lw, written);
        }
        if (argument.type || argument.value)
            PUSH(lw->unit->scratch, arguments, argument);
        written->at = next;
    }
    written->at = end;
    return arguments;
}

static const IrType *parse_template_use(Lowerer *lw, Written *written, CXCursor owner, const Binding *outer) {
    owner = ast_definition(owner);
    TemplateArguments arguments = lower_parse_arguments(lw, written, owner);
    if (ast_origin(lw, owner) == IR_SYSTEM)
        return owner.kind == CXCursor_ClassTemplate ? lower_record_type(lw, owner, NULL)
                                                    : lower_opaque_type(lw, ast_qualified_name(lw, owner));
    lower_default_template_arguments(lw, owner, outer, &arguments);
    if (owner.kind == CXCursor_TypeAliasTemplateDecl) {
        Lowerer inner = *lw;
        inner.binding = lower_bind(lw, owner, outer, arguments);
        return lower_declared_type(&inner, ast_child_of_kind(owner, CXCursor_TypeAliasDecl), NULL);
    }
    CXCursor chosen = lower_specialization(lw, owner, &arguments);
    if (!clang_isCursorDefinition(chosen))
        return lower_opaque_type(lw, ast_qualified_name(lw, owner));
    bool is_template = ast_is_in_template(chosen);
    return lower_record_type(lw, chosen, is_template ? lower_bind(lw, chosen, outer, arguments) : NULL);
}

static const IrType *parse_decltype(Lowerer *lw, Written *written) {
    written->at = scan_blank(scan_item(written->at));
    CXCursor operand = take_expression(written);
    Lowerer unevaluated = lower_detached(lw, lw->binding);
    return ast_exists(operand) ? lower_expression(&unevaluated, operand).type : lower_opaque_type(lw, "auto");
}

// The injected name of a class is printed with its parameters, and has no children when it is the type of `this`.
static const IrType *unknown_name(Lowerer *lw, Written *written, const IrType *scope, const char *name) {
    if (*written->at == '<')
        written->at = scan_angles(written->at);
    else if (!scope && string_starts_with(written->at, "::"))
        return NULL; // a namespace
    return lower_opaque_type(lw, scope ? arena_format(lw->unit->scratch, "%s::%s", scope->name ? scope->name : "", name)
                                       : name);
}

static const IrType *parse_component(Lowerer *lw, Written *written, const IrType *scope) {
    size_t length = scan_name_length(written->at);
    const char *name = arena_strndup(lw->unit->scratch, written->at, length);
    written->at = scan_blank(written->at + length);
    if (*written->at == '(' && (string_equals(name, "decltype") || strstr(name, "typeof")))
        return parse_decltype(lw, written);

    Lowerer inner = *lw;
    CXCursor declaration = clang_getNullCursor();
    if (scope) {
        Candidates members = lower_find_members(lw, scope, name);
        if (members.cursors.count) {
            declaration = members.cursors.items[0];
            inner.binding = type_info(members.owner)->binding;
        }
    } else {
        const TemplateArgument *argument = lower_bound(lw->binding, name);
        if (argument && argument->type)
            return argument->type;
    }
    if (!ast_exists(declaration))
        declaration = find_reference(lw, written, name);
    if (!ast_exists(declaration))
        return unknown_name(lw, written, scope, name);
    if (*written->at == '<' &&
        (declaration.kind == CXCursor_ClassTemplate || declaration.kind == CXCursor_TypeAliasTemplateDecl))
        return parse_template_use(lw, written, declaration,
                                  lower_binding_for(inner.binding, clang_getCursorSemanticParent(declaration)));
    if (*written->at == '<')
        written->at = scan_angles(written->at);
    return lower_named_type(&inner, declaration);
}

static bool is_last_component(const char *text) {
    text = scan_blank(text + scan_name_length(text));
    if (*text == '<' || *text == '(')
        text = *text == '<' ? scan_angles(text) : scan_blank(scan_item(text));
    return !string_starts_with(text, "::");
}

const IrType *lower_parse_qualifier(Lowerer *lw, Written *written) {
    const IrType *scope = NULL;
    scan_word(&written->at, "::");
    while (scan_name_length(written->at) && !is_last_component(written->at)) {
        scope = parse_component(lw, written, scope);
        scan_word(&written->at, "::");
        scan_word(&written->at, "template");
    }
    return scope;
}

const IrType *lower_parse_type(Lowerer *lw, Written *written) {
    if (!lower_enter(lw))
        return lower_opaque_type(lw, "auto");
    bool is_volatile = skip_specifiers(written);
    const IrType *type = parse_builtin(lw, written);
    if (!type) {
        const IrType *scope = lower_parse_qualifier(lw, written);
        type = scan_name_length(written->at) ? parse_component(lw, written, scope) : NULL;
    }
    if (!type)
        type = lower_opaque_type(lw, "auto");
    for (is_volatile |= skip_specifiers(written); *written->at == '*' || *written->at == '&';) {
        type = lower_indirect_type(lw, type, *written->at++ == '&', is_volatile);
        is_volatile = skip_specifiers(written);
    }
    if (*written->at == '[') {
        CXCursor bound = take_expression(written);
        type = lower_array_type(lw, type, -1, ast_exists(bound) ? lower_constant_expression(lw, bound) : NULL);
    }
    lower_leave(lw);
    return type;
}
