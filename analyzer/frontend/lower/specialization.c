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

static bool match_partial(Lowerer *lw, CXCursor partial, CXCursor primary, TemplateArguments *arguments) {
    Lowerer unbound = lower_detached(lw, NULL);
    Written written = {ast_text_at(lw, clang_getCursorLocation(partial)), ast_children(lw, partial)};
    written.at = scan_blank(written.at + scan_name_length(written.at));
    if (*written.at != '<')
        return false;
    Cursors parameters = ast_template_parameters(lw, partial);
    TemplateArguments patterns = lower_parse_arguments(&unbound, &written, primary), bound = {0};
    FOR_EACH (pattern, patterns) {
        const TemplateArgument *given = lower_argument_named(*arguments, pattern->name);
        if (!match_argument(lw, parameters, *pattern, given ? *given : (TemplateArgument){0}, &bound))
            return false;
    }
    *arguments = bound;
    return true;
}

static Cursors namesakes_of(Lowerer *lw, CXCursor owner) {
    CXCursor around = clang_getCursorLexicalParent(owner);
    bool is_listed = ast_origin(lw, owner) == IR_PROJECT && !ast_is_record(around);
    if (is_listed || owner.kind != CXCursor_ClassTemplate || around.kind == CXCursor_TranslationUnit)
        return lower_project_names(lw, ast_name(lw, owner));
    return ast_children(lw, around);
}

// The specialization that the arguments are known to select, which then become those of its own parameters. For a
// template that is only declared, the best guess is its first partial specialization.
CXCursor lower_specialization(Lowerer *lw, CXCursor owner, TemplateArguments *arguments) {
    Cursors namesakes = namesakes_of(lw, owner);
    CXCursor chosen = owner, first_partial = owner;
    TemplateArguments given = *arguments;
    for (size_t i = 0; i < namesakes.count && lower_enter(lw); i++) {
        CXCursor namesake = namesakes.items[i], primary = clang_getSpecializedCursorTemplate(namesake);
        bool is_special =
            ast_exists(primary) && ast_identity(primary) == ast_identity(owner) && clang_isCursorDefinition(namesake);
        bool is_partial = is_special && namesake.kind == CXCursor_ClassTemplatePartialSpecialization;
        TemplateArguments bound = given;
        // The one with the fewest parameters left is the most special.
        if (is_partial && match_partial(lw, namesake, owner, &bound) &&
            (chosen.kind == owner.kind || bound.count < arguments->count)) {
            chosen = namesake;
            *arguments = bound;
        }
        first_partial = is_partial && first_partial.kind == owner.kind ? namesake : first_partial;
        lower_leave(lw);
        if (is_special && !is_partial && has_arguments(lw, namesake, ast_template_parameters(lw, owner), given))
            return namesake;
    }
    return clang_isCursorDefinition(chosen) ? chosen : first_partial;
}
