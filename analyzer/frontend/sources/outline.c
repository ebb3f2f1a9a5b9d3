// Splits code at the semicolons and function bodies that lie outside every bracket but a namespace's or a class's.
#include "analyzer/frontend/sources/outline.h"

static bool opens_scope(const Token *brace) {
    const Token *at = brace - 1;
    if (at->kind == TOKEN_STRING)
        return token_is(at - 1, "extern");
    while ((at->kind == TOKEN_WORD || token_is(at, "::")) && !token_is(at, "namespace"))
        at--;
    return token_is(at, "namespace");
}

typedef enum BraceKind { BRACE_OTHER, BRACE_FUNCTION, BRACE_CLASS } BraceKind;

static BraceKind kind_of_brace(const Token *first, const Token *brace) {
    BraceKind kind = BRACE_OTHER;
    for (const Token *at = first; at < brace; at = token_skip(at)) {
        if (token_skip_angles(at) && !token_is(at - 1, "operator"))
            at = token_skip_angles(at) - 1;
        else if (token_is(at, "=") && !token_is(at - 1, "operator"))
            return BRACE_OTHER;
        else if (token_is_any(at, "struct class union"))
            kind = token_is(at - 1, "enum") ? BRACE_OTHER : BRACE_CLASS;
        else if (token_is(at, "(") && !token_is_any(at - 1, "__align__ alignas __attribute__ __declspec") &&
                 !(kind == BRACE_CLASS && token_is_capitals(at - 1)))
            kind = BRACE_FUNCTION;
    }
    // What is followed by one of these is a member's initializer, ahead of a constructor's body.
    return brace->partner && !token_is_any(token_skip(brace), ", {") ? kind : BRACE_OTHER;
}

Outline outline_read(Arena *arena, const Tokens *tokens) {
    Outline outline = {0};
    const Token *first = tokens->code.items + 1, *class_first = first, *class_last = first;
    for (const Token *at = first, *next; at->kind != TOKEN_END; at = next) {
        const Token *outermost = at < class_last ? class_first : first;
        bool is_brace = token_is(at, "{"), is_scope = is_brace && opens_scope(at);
        BraceKind kind = is_brace && !is_scope ? kind_of_brace(first, at) : BRACE_OTHER;
        if (kind == BRACE_CLASS && at >= class_last)
            class_first = first, class_last = at + at->partner;
        if (is_scope || kind == BRACE_CLASS || token_is(at, "}") ||
            (token_is(at, ":") && token_is_any(at - 1, "public private protected"))) {
            if (first < at && !token_is_any(first, "namespace extern inline public private protected"))
                PUSH(arena, outline, (Declaration){first, at - 1, NULL, outermost});
            first = next = at + 1;
        } else if (token_is(at, ";") || kind == BRACE_FUNCTION) {
            PUSH(arena, outline, (Declaration){first, at + at->partner, is_brace ? at : NULL, outermost});
            // What sampling.c writes after a kernel is no part of the next declaration.
            first = next = token_skip(at) + token_is(token_skip(at), "__CSC_SAMPLE_END");
        } else {
            next = token_skip(at);
        }
    }
    if (first->kind != TOKEN_END)
        PUSH(arena, outline, (Declaration){first, &tokens->code.items[tokens->code.count - 2], NULL, first});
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

bool outline_concerns_cuda(const Declaration *declaration) {
    bool is_function =
        declaration->body || (token_is(declaration->last - 1, ")") && declaration->first < declaration->last &&
                              !token_is_any(declaration->first, "typedef using const static constexpr"));
    const Token *name = is_function ? outline_function_name(declaration->first) : NULL;
    if (!name)
        return true;
    for (const Token *at = declaration->first; at <= declaration->last; at++)
        if (token_is_any(at, "__global__ __device__ __syncthreads threadIdx constexpr") ||
            token_starts_with(at, "cuda") || (at <= name && at->length > 1 && token_is_capitals(at)) ||
            token_is_triple(at, "<"))
            return true;
    return false;
}

// The name in `#ifndef NAME` or `#if !defined(NAME)`, or NULL.
static const Token *tested_as_undefined(const Token *hash) {
    bool is_spelled_out = token_is_directive(hash, "if") && token_is(hash + 2, "!") && token_is(hash + 3, "defined");
    const Token *name = is_spelled_out ? hash + 4 + token_is(hash + 4, "(") : hash + 2;
    bool is_test = is_spelled_out || token_is_directive(hash, "ifndef");
    return is_test && name->kind == TOKEN_WORD && name[1 + token_is(name + 1, ")")].kind == TOKEN_END ? name : NULL;
}

static const Token *next_directive(const Token *at) {
    while (at->kind != TOKEN_END)
        at++;
    return at + 1;
}

const Token *outline_guard(const Tokens *tokens) {
    const Token *first = tokens->directives.items + 1, *end = tokens->directives.items + tokens->directives.count;
    if (token_is_directive(first, "pragma") && token_is(first + 2, "once"))
        first = next_directive(first);
    const Token *name = first->text < tokens->code.items[1].text ? tested_as_undefined(first) : NULL;
    const Token *define = next_directive(first);
    if (!name || !token_is_directive(define, "define") || !token_equals(define + 2, name))
        return NULL;
    const Token *at = define;
    for (int depth = 1; depth; at = next_directive(at)) {
        if (at >= end || (depth == 1 && token_is_directive(at, "else elif")))
            return NULL;
        depth += token_is_directive(at, "if ifdef ifndef") - token_is_directive(at, "endif");
    }
    return at == end && tokens->code.items[tokens->code.count - 2].text < at[-1].text ? define + 2 : NULL;
}
