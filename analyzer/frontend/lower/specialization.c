// Chooses among the specializations of a template, for a use that clang did not instantiate.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/source.h"

static bool has_arguments(Lowerer *lw, CXCursor instance, Cursors parameters, TemplateArguments arguments) {
    for (unsigned i = 0; i < parameters.count; i++) {
        const TemplateArgument *given = lower_argument_named(arguments, ast_name(lw, parameters.items[i]));
        TemplateArgument wanted = lower_instance_argument(lw, instance, i, "");
        bool is_equal =
            given && (wanted.type ? given->type == wanted.type
                                  : wanted.value && given->value && given->value->kind == IR_INTEGER_CONSTANT &&
                                        given->value->integer == wanted.value->integer);
        if (!is_equal)
            return false;
    }
    return true;
}

static bool is_parameter(Lowerer *lw, Cursors parameters, const char *name) {
    FOR_EACH (parameter, parameters)
        if (string_equals(ast_name(lw, *parameter), name))
            return true;
    return false;
}

// An argument fits a parameter of the specialization, a pointer to one, or its own equal.
static bool match_argument(Lowerer *lw, Cursors parameters, TemplateArgument pattern, TemplateArgument given,
                           TemplateArguments *bound) {
    while (pattern.value && pattern.value->kind == IR_CAST)
        pattern.value = pattern.value->operands[0];
    while (pattern.type && given.type && pattern.type->kind == IR_POINTER && given.type->kind == IR_POINTER) {
        pattern.type = pattern.type->element;
        given.type = given.type->element;
    }
    given.name = pattern.type ? pattern.type->name : pattern.value ? pattern.value->name : NULL;
    if (given.name && is_parameter(lw, parameters, given.name)) {
        const TemplateArgument *earlier = lower_argument_named(*bound, given.name);
        PUSH(lw->unit->scratch, *bound, given);
        return !earlier || (given.type && earlier->type == given.type);
    }
    if (pattern.type)
        return pattern.type == given.type;
    return pattern.value && given.value && pattern.value->kind == IR_INTEGER_CONSTANT &&
           given.value->kind == IR_INTEGER_CONSTANT && pattern.value->integer == given.value->integer;
}

// A specialization of a class template. For a partial one, what it asks of the arguments.
typedef struct Specialization {
    CXCursor declaration;
    Cursors parameters;
    TemplateArguments patterns;
    bool is_read;
} Specialization;

typedef VECTOR(Specialization) Specializations;

static void read_patterns(Lowerer *lw, Specialization *partial, CXCursor primary) {
    Lowerer unbound = lower_detached(lw, NULL);
    Written written = {ast_text_at(lw, clang_getCursorLocation(partial->declaration)),
                       ast_children(lw, partial->declaration)};
    written.at = scan_blank(written.at + scan_name_length(written.at));
    if (*written.at != '<')
        return;
    Cursors parameters = ast_template_parameters(lw, partial->declaration);
    FOR_EACH (parameter, parameters)
        PUSH(lw->arena, partial->parameters, *parameter);
    TemplateArguments patterns = lower_parse_arguments(&unbound, &written, primary);
    FOR_EACH (pattern, patterns) {
        pattern->name = arena_strdup(lw->arena, pattern->name);
        PUSH(lw->arena, partial->patterns, *pattern);
    }
    partial->is_read = true;
}

static bool match_partial(Lowerer *lw, const Specialization *partial, TemplateArguments *arguments) {
    TemplateArguments bound = {0};
    FOR_EACH (pattern, partial->patterns) {
        const TemplateArgument *given = lower_argument_named(*arguments, pattern->name);
        if (!match_argument(lw, partial->parameters, *pattern, given ? *given : (TemplateArgument){0}, &bound))
            return false;
    }
    *arguments = bound;
    return partial->is_read;
}

static Cursors namesakes_of(Lowerer *lw, CXCursor owner) {
    CXCursor around = clang_getCursorLexicalParent(owner);
    bool is_listed = ast_origin(lw, owner) == IR_PROJECT && !ast_is_record(around);
    if (is_listed || owner.kind != CXCursor_ClassTemplate || around.kind == CXCursor_TranslationUnit)
        return lower_project_names(lw, ast_name(lw, owner));
    return ast_children(lw, around);
}

// Patterns name other templates, whose own patterns name more, so each is read only once.
static const Specializations *specializations_of(Lowerer *lw, CXCursor owner) {
    Specializations *all = map_get_pointer(&lw->unit->specializations, ast_identity(owner));
    if (all)
        return all;
    map_put_pointer(lw->arena, &lw->unit->specializations, ast_identity(owner), all = NEW(lw->arena, Specializations));
    Cursors namesakes = namesakes_of(lw, owner);
    FOR_EACH (namesake, namesakes) {
        CXCursor primary = clang_getSpecializedCursorTemplate(*namesake);
        if (ast_exists(primary) && ast_identity(primary) == ast_identity(owner) && clang_isCursorDefinition(*namesake))
            PUSH(lw->arena, *all, (Specialization){*namesake});
    }
    FOR_EACH (special, *all)
        if (special->declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
            read_patterns(lw, special, owner);
    return all;
}

// The specialization that the arguments are known to select, which then become those of its own parameters. For a
// template that is only declared, the best guess is its first partial specialization.
CXCursor lower_specialization(Lowerer *lw, CXCursor owner, TemplateArguments *arguments) {
    const Specializations *all = specializations_of(lw, owner);
    CXCursor chosen = owner, first_partial = owner;
    TemplateArguments given = *arguments;
    for (size_t i = 0; i < all->count && lower_enter(lw); i++) {
        CXCursor special = all->items[i].declaration;
        bool is_partial = special.kind == CXCursor_ClassTemplatePartialSpecialization;
        TemplateArguments bound = given;
        // The one with the fewest parameters left is the most special.
        if (is_partial && match_partial(lw, &all->items[i], &bound) &&
            (chosen.kind == owner.kind || bound.count < arguments->count)) {
            chosen = special;
            *arguments = bound;
        }
        first_partial = is_partial && first_partial.kind == owner.kind ? special : first_partial;
        lower_leave(lw);
        if (!is_partial && has_arguments(lw, special, ast_template_parameters(lw, owner), given))
            return special;
    }
    return clang_isCursorDefinition(chosen) ? chosen : first_partial;
}
