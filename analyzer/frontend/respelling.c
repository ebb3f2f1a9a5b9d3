// Each rewrite looks at tokens and records edits, which are then applied to the text in one pass. Macro bodies are
// rewritten like any other code, so that no second parse is needed for what they expand to.
#include "analyzer/frontend/respelling.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct Edit {
    const char *at;
    size_t removed, order;
    const char *inserted;
} Edit;

typedef struct Editor {
    Arena *arena;
    VECTOR(Edit) edits;
} Editor;

static void edit(Editor *editor, const char *at, size_t removed, const char *inserted) {
    PUSH(editor->arena, editor->edits, (Edit){at, removed, editor->edits.count, inserted});
}

static const char *token_end(const Token *token) {
    return token->text + token->length;
}

static void blank(Editor *editor, const Token *token) {
    edit(editor, token->text, token->length, arena_format(editor->arena, "%*s", (int)token->length, ""));
}

// Launches

static bool is_triple(const Token *token, const char *sign) {
    return token_is(token, sign) && token_is(token + 1, sign) && token_is(token + 2, sign);
}

// Gathers three signs at the first. If they span lines, the first line grows at its end.
static void join_triple(Editor *editor, const Token *first) {
    if (first[2].text == first->text + 2)
        return;
    const char *triple = arena_format(editor->arena, "%c%c%c", *first->text, *first->text, *first->text);
    if (first[2].line == first->line) {
        int width = (int)(token_end(first + 2) - first->text);
        edit(editor, first->text, (size_t)width, arena_format(editor->arena, "%-*s", width, triple));
        return;
    }
    const Token *last = first[1].line == first->line ? first + 1 : first;
    edit(editor, first->text, (size_t)(token_end(last) - first->text), triple);
    while (++last < first + 3)
        blank(editor, last);
}

static void respell_launch(Editor *editor, const Token *open) {
    if (token_is(open - 1, "operator"))
        return;
    for (const Token *at = open + 3; at->kind != TOKEN_END && at->partner >= 0 && !token_is(at, ";");
         at = token_skip(at)) {
        if (is_triple(at, ">") && !token_is(at + 3, ">")) {
            join_triple(editor, open);
            join_triple(editor, at);
            return;
        }
    }
}

// Assembly

// A register such as %laneid needs a second percent sign. A space beside a comma pays for it where there is one.
static void respell_registers(Editor *editor, const Token *string) {
    const char *spare = NULL;
    for (const char *at = string->text; at < token_end(string); at++) {
        if (at[0] == ' ' && (at[-1] == ',' || at[-1] == ' '))
            spare = at;
        if (at[0] != '%')
            continue;
        if (at[1] == '%') {
            at++;
        } else if (isalpha((unsigned char)at[1]) || at[1] == '_') {
            if (spare)
                edit(editor, spare, 1, "");
            edit(editor, at, 0, "%");
            spare = NULL;
        }
    }
}

static void respell_assembly(Editor *editor, const Token *keyword) {
    const Token *open = keyword + 1;
    while (token_is_any(open, "volatile __volatile__ __volatile inline"))
        open++;
    if (!token_is(open, "(") || open->partner <= 0)
        return;
    const Token *colon = open + 1, *close = open + open->partner;
    while (colon < close && !token_is_any(colon, ": ::"))
        colon = token_skip(colon);
    // With no operands the text is taken as it stands.
    for (const Token *at = open + 1; colon < close && at < colon; at++)
        if (at->kind == TOKEN_STRING)
            respell_registers(editor, at);
}

// Explicit instantiations

static void append_tokens(Text *text, const Token *first, const Token *end) {
    for (const Token *at = first; at < end; at++) {
        if (at == first || at->text != token_end(at - 1))
            text_append_char(text, ' ');
        text_append_bytes(text, at->text, at->length);
    }
}

// The start of the possibly qualified, templated or pasted name that ends before `end`.
static const Token *name_start(const Token *end, bool *is_member) {
    for (const Token *at = end - 1;; at -= 2) {
        if (token_is(at, ">")) {
            *is_member |= at != end - 1;
            if (!(at = token_opening_angle(at)))
                return NULL;
            at--;
        }
        if (at->kind != TOKEN_WORD && at->kind != TOKEN_NUMBER)
            return NULL;
        if (!token_is_any(at - 1, ":: ##"))
            return at;
        if (token_is_any(at - 2, "void __global__"))
            return at - 1;
    }
}

static void append_result_type(Text *text, const Token *first, const Token *end) {
    for (const Token *at = first; at < end; at++) {
        if (token_is_any(at, "__launch_bounds__ __attribute__ __cluster_dims__ __maxnreg__ __declspec") ||
            (token_is_capitals(at) && token_is(at + 1, "(")))
            at = token_skip(at + 1) - 1;
        else if (!token_is_any(at, "__global__ __device__ __host__ __forceinline__ __noinline__ inline static") &&
                 !(token_is_capitals(at) && end - first > 1 && at->length > 3 && memchr(at->text, '_', at->length)))
            append_tokens(text, at, at + 1);
    }
}

// The declaration, with no semicolon, of a variable that refers to what [first, end) instantiates.
static const char *instance_variable(Arena *arena, const Token *first, const Token *end) {
    Text text = {.arena = arena};
    text_append(&text, " static");
    if (token_is_any(first, "class struct union") && !token_is(end - 1, ")")) {
        append_tokens(&text, first + 1, end);
        text_append(&text, " *" INSTANCE_NAME_MACRO);
        return text_string(&text);
    }
    while (token_is_any(end - 1, "const noexcept"))
        end--;
    bool is_member = false;
    const Token *parameters = token_is(end - 1, ")") ? end - 1 + end[-1].partner : NULL;
    const Token *name = parameters ? name_start(parameters, &is_member) : NULL;
    if (!name || name <= first)
        return NULL;
    if (is_member) {
        text_append(&text, " auto " INSTANCE_NAME_MACRO);
    } else {
        // The full type picks among overloads, and deduces the arguments that were left out.
        append_result_type(&text, first, name);
        text_append(&text, " (*" INSTANCE_NAME_MACRO ")");
        append_tokens(&text, parameters, end);
    }
    text_append(&text, " = &");
    append_tokens(&text, name, parameters);
    return text_string(&text);
}

// The last place on the line of `semicolon` at which a declaration can go.
static const Token *last_boundary_on_line(const Token *semicolon) {
    const Token *boundary = semicolon;
    for (const Token *at = semicolon + 1; at->kind != TOKEN_END && at->partner >= 0 && at->line == at[-1].line;
         at = token_skip(at))
        if (token_is(at, ";") || (token_is(at, "{") && token_is(at - 1, ")")))
            boundary = at + at->partner;
    return boundary;
}

static void reach_instantiation(Editor *editor, const Token *keyword, bool is_in_macro) {
    if (keyword[1].kind != TOKEN_WORD || token_is_any(keyword - 1, ". -> :: extern define"))
        return;
    const Token *end = keyword + 1;
    for (; end->kind != TOKEN_END && !token_is(end, ";"); end = token_skip(end))
        if (end->partner < 0 || token_is(end, "{"))
            return;
    const char *variable = instance_variable(editor->arena, keyword + 1, end);
    if (variable && is_in_macro)
        edit(editor, token_end(end - 1), 0, arena_format(editor->arena, ";%s", variable));
    else if (variable && end->kind != TOKEN_END)
        edit(editor, token_end(last_boundary_on_line(end)), 0, arena_format(editor->arena, "%s;", variable));
}

static void find_edits(Editor *editor, const TokenList *list, bool are_directives) {
    bool is_code = !are_directives;
    FOR_EACH (token, *list) {
        if (are_directives && token_is(token, "#") && token[-1].kind == TOKEN_END) {
            is_code = token_is(token + 1, "define");
            // nvcc takes any count, and only warns when no loop follows. What is left is an unknown pragma.
            if (token_is(token + 1, "pragma") && token_is_any(token + 2, "unroll nounroll"))
                blank(editor, token + 2);
        } else if (is_code && is_triple(token, "<")) {
            respell_launch(editor, token);
        } else if (is_code && token->kind == TOKEN_WORD) {
            if (token_is(token, "asm") || token_is(token, "__asm__") || token_is(token, "__asm"))
                respell_assembly(editor, token);
            else if (token_is(token, "template"))
                reach_instantiation(editor, token, are_directives);
        }
    }
}

static int compare_edits(const void *left, const void *right) {
    const Edit *first = left, *second = right;
    if (first->at != second->at)
        return first->at < second->at ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

bool respell(Arena *arena, const Tokens *tokens, SourceText *text) {
    Editor editor = {arena_create()};
    find_edits(&editor, &tokens->code, false);
    find_edits(&editor, &tokens->directives, true);
    SORT(editor.edits, compare_edits);
    Text result = {.arena = editor.arena};
    const char *copied = text->bytes;
    FOR_EACH (change, editor.edits) {
        if (change->at < copied)
            continue;
        text_append_bytes(&result, copied, (size_t)(change->at - copied));
        text_append(&result, change->inserted);
        copied = change->at + change->removed;
    }
    bool is_changed = editor.edits.count > 0;
    if (is_changed) {
        text_append_bytes(&result, copied, (size_t)(text->bytes + text->length - copied));
        *text = (SourceText){arena_strndup(arena, result.bytes, result.length), result.length, true};
    }
    arena_destroy(editor.arena);
    return is_changed;
}
