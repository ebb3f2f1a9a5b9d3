// Splits code at the semicolons and function bodies that lie outside every bracket but a namespace's.
#include "analyzer/frontend/outline.h"

static bool opens_scope(const Token *brace) {
    const Token *at = brace - 1;
    if (at->kind == TOKEN_STRING)
        return token_is(at - 1, "extern");
    while ((at->kind == TOKEN_WORD || token_is(at, "::")) && !token_is(at, "namespace"))
        at--;
    return token_is(at, "namespace");
}

static bool is_function_body(const Token *first, const Token *brace) {
    bool has_parameters = false;
    for (const Token *at = first; at < brace; at = token_skip(at)) {
        if (token_is(at, "template") && token_skip_angles(at + 1))
            at = token_skip_angles(at + 1) - 1;
        else if (token_is(at, "=") && !token_is(at - 1, "operator"))
            return false;
        else if (token_is_any(at, "struct class union enum"))
            has_parameters = false;
        else if (token_is(at, "(") && !token_is_any(at - 1, "__align__ alignas __attribute__ __declspec"))
            has_parameters = true;
    }
    return has_parameters;
}

Outline outline_read(Arena *arena, const Tokens *tokens) {
    Outline outline = {0};
    const Token *first = tokens->code.items + 1;
    for (const Token *at = first, *next; at->kind != TOKEN_END; at = next) {
        next = token_skip(at);
        bool is_brace = token_is(at, "{");
        if (token_is(at, "}") || (is_brace && opens_scope(at))) {
            if (first < at && !token_is_any(first, "namespace extern inline"))
                PUSH(arena, outline, (Declaration){first, at - 1});
            first = next = at + 1;
        } else if (token_is(at, ";") ||
                   (is_brace && at->partner && !token_is_any(next, ", {") && is_function_body(first, at))) {
            PUSH(arena, outline, (Declaration){first, next - 1, is_brace ? at : NULL});
            first = next;
        }
    }
    if (first->kind != TOKEN_END)
        PUSH(arena, outline, (Declaration){first, &tokens->code.items[tokens->code.count - 2]});
    return outline;
}

const Declaration *outline_at(const Outline *outline, const char *place) {
    size_t low = 0, high = outline->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Declaration *declaration = &outline->items[middle];
        if (place < declaration->first->text)
            high = middle;
        else if (place > declaration->last->text + declaration->last->length)
            low = middle + 1;
        else
            return declaration;
    }
    return NULL;
}

const Token *outline_function_name(const Token *from) {
    const Token *name = NULL;
    for (const Token *at = from; at->kind != TOKEN_END && at->partner >= 0; at = token_skip(at)) {
        if (token_is_any(at, "{ ; : ->"))
            break;
        const Token *open = at->kind == TOKEN_WORD && token_skip_angles(at + 1) ? token_skip_angles(at + 1) : at + 1;
        if (at->kind != TOKEN_WORD || !token_is(open, "(") ||
            token_is_any(at,
                         "__launch_bounds__ __attribute__ __cluster_dims__ __maxnreg__ __declspec decltype noexcept"))
            continue;
        // A macro with arguments may be an attribute, or may be the name: the last candidate is the name.
        if (!name || token_is_capitals(name) || !token_is_capitals(at))
            name = at;
        at = open;
    }
    return name;
}
