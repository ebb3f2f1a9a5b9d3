// Finds the methods of explicitly instantiated classes, and rewrites code that looks like any other until clang refuses
// it.
#include "analyzer/frontend/parse/late_respelling.h"

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/editor.h"
#include "analyzer/frontend/sources/respelling.h"

#include <string.h>

// The brace that opens the class, if the declaration is the head of one with this name.
static const Token *class_brace(const Declaration *declaration, const char *name) {
    if (!token_is(declaration->last + 1, "{"))
        return NULL;
    for (const Token *at = declaration->first; at <= declaration->last && !token_is(at, ":");
         at = token_skip_angles(at) ? token_skip_angles(at) : token_skip(at))
        if (token_is(at, name))
            return declaration->last + 1;
    return NULL;
}

// NULL for a member whose address cannot be taken by its name alone.
static const char *method_name(Arena *arena, const Declaration *member, const char *class_name) {
    if (token_is_any(member->first, "template friend typedef using static_assert"))
        return NULL;
    const Token *name = outline_function_name(member->first);
    if (!name || token_is(name, class_name) || token_is_capitals(name) || token_is(name - 1, "operator"))
        return NULL;
    return token_is(name, "operator") ? "operator()" : token_string(arena, name);
}

static StringList find_methods(void *context, const Token *class_name) {
    Sources *sources = context;
    const char *wanted = token_string(sources->arena, class_name);
    StringList methods = {0};
    FOR_EACH (source, sources->all) {
        if (!strstr((*source)->text.bytes, wanted))
            continue;
        const Token *end = NULL;
        FOR_EACH (declaration, *source_outline(sources, *source)) {
            const Token *brace = class_brace(declaration, wanted);
            end = brace ? brace + brace->partner : end;
            const char *name =
                !brace && end && declaration->first < end ? method_name(sources->arena, declaration, wanted) : NULL;
            if (name && !string_list_contains(&methods, name))
                PUSH(sources->arena, methods, name);
        }
    }
    return methods;
}

void respell_class_instantiations(Sources *sources) {
    FOR_EACH (item, sources->all) {
        Source *source = *item;
        if ((strstr(source->text.bytes, "template class ") || strstr(source->text.bytes, "template struct ")) &&
            respell_classes(sources->arena, source_tokens(sources, source), &(MethodFinder){find_methods, sources},
                            &source->text))
            source->tokens = NULL, source->outline = NULL;
    }
}

// nvcc runs no constructor for shared memory, and clang refuses a type that has one. So `__shared__ T x[4];` becomes a
// reference to shared bytes of the same name and size.
static void respell_shared_object(Editor *editor, const Token *name) {
    const Token *first = token_statement_start(name), *end = name + 1, *qualifier = NULL;
    while (token_is(end, "["))
        end = token_skip(end);
    for (const Token *at = first; at < name; at = token_skip_angles(at) ? token_skip_angles(at) : token_skip(at))
        qualifier = token_is(at, "__shared__") ? at : token_is(at, ",") ? NULL : qualifier;
    if (!qualifier || !token_is(end, ";"))
        return;
    for (const Token *at = first; at < name; at++) {
        if (token_is_any(at, "static __device__"))
            editor_blank(editor, at);
        for (const Token *part = at; token_is(at, "alignas") && part < token_skip(at + 1); part++)
            editor_blank(editor, part);
    }
    const char *word = token_string(editor->arena, name), *type = arena_format(editor->arena, "%s__type", word);
    editor_replace(editor, qualifier->text, qualifier->length, "typedef   ");
    editor_replace(editor, name->text, name->length, type);
    editor_replace(editor, token_end(end), 0,
                   arena_format(editor->arena, " %s &%s = *({ __shared__ char %s[sizeof(%s)]; (%s *)%s; });", type,
                                word, word, type, type, word));
}

// nvcc takes `extern __shared__` with a size for a definition.
static void respell_sized_extern(Editor *editor, const Token *name) {
    for (const Token *at = token_statement_start(name); at < name; at++)
        if (token_is(at, "extern"))
            editor_blank(editor, at);
}

// A lambda runs on the host as well as the device, so it may launch a kernel.
static void respell_device_launch(Editor *editor, const Token *token) {
    const Token *open = token_statement_start(token);
    while (open->kind != TOKEN_END && !token_is(open, ";") && !token_is_triple(open, "<"))
        open++;
    const Token *first = token_is_triple(open, "<") ? token_name_start(open) : NULL, *end = open;
    while (end->kind != TOKEN_END && !token_is(end, ";"))
        end = token_skip(end);
    if (first && !token_is(first - 2, "]")) {
        editor_insert_before(editor, first, "[&]{");
        editor_replace(editor, token_end(end - 1), 0, ";}()");
    }
}

// nvcc needs no `template` in `tile.sum<4>(x)` where it can tell what `tile` is.
static void respell_member_templates(Editor *editor, const Token *token) {
    for (const Token *at = token_statement_start(token); at->kind != TOKEN_END && !token_is_any(at, "; {"); at++) {
        const Token *after =
            at->kind == TOKEN_WORD && token_is_any(at - 1, ". -> ::") ? token_skip_angles(at + 1) : NULL;
        if (after && token_is(after, "(") && token <= token_skip(after))
            editor_insert_before(editor, at, "template ");
    }
}

// nvcc, like GNU C, counts in bytes on a `void *`.
static void respell_void_arithmetic(Editor *editor, const Token *token) {
    if (token_is_any(token, "+ -"))
        editor_insert_before(editor, token, "+__csc_in_bytes()");
}

typedef struct Refusal {
    const char *message_part;
    void (*respell)(Editor *editor, const Token *token);
    bool needs_function;
} Refusal;

static const Refusal refusals[] = {
    {"initialization is not supported for __shared__", respell_shared_object, true},
    {"' cannot be 'extern'", respell_sized_extern},
    {"arithmetic on a pointer to void", respell_void_arithmetic, true},
    {"kernel launch from __device__", respell_device_launch, true},
    {"call to __global__ function from __", respell_device_launch, true},
    {"reference to __global__ function", respell_device_launch, true},
    {"reference to overloaded function could not be resolved", respell_member_templates, true},
    {"reference to non-static member function must be called", respell_member_templates, true},
    {"missing 'template' keyword", respell_member_templates, true},
    {"expected expression", respell_member_templates, true},
    {"expected '(' for function-style cast", respell_member_templates, true},
};

static void respell_problem(Editor *editor, Sources *sources, Source *source, const char *message, unsigned offset,
                            Map *done) {
    for (const Refusal *refusal = refusals; refusal < refusals + COUNT_OF(refusals); refusal++) {
        const Token *token =
            strstr(message, refusal->message_part) ? tokens_at(source_tokens(sources, source), offset) : NULL;
        const Declaration *around = token ? outline_at(source_outline(sources, source), token->text) : NULL;
        // Each instantiation of a template repeats its errors.
        if (!token || (refusal->needs_function && around && !(around->body && outline_concerns_cuda(around))) ||
            map_get_pointer(done, token_statement_start(token)))
            continue;
        size_t count = editor->edits.count;
        refusal->respell(editor, token);
        if (editor->edits.count > count)
            map_put_pointer(editor->arena, done, token_statement_start(token), token);
    }
}

bool respell_refused_code(Sources *sources, const Problems *problems) {
    bool is_changed = false;
    FOR_EACH (source, sources->all) {
        Editor editor = {arena_create()};
        Map done = {0};
        FOR_EACH (problem, *problems) {
            bool is_spelled = sources_project_file(sources, problem->spelled_path);
            if (!(*source)->is_third_party &&
                string_equals(is_spelled ? problem->spelled_path : problem->path, (*source)->path))
                respell_problem(&editor, sources, *source, problem->message,
                                is_spelled ? problem->spelled_offset : problem->offset, &done);
        }
        is_changed |= source_apply(sources, *source, &editor);
    }
    return is_changed;
}
