// Each rewrite looks at tokens and records edits, which are then applied to the text in one pass. Macro bodies are
// rewritten like any other code, so that no second parse is needed for what they expand to.
#include "analyzer/frontend/sources/respelling.h"

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/editor.h"

#include <ctype.h>
#include <string.h>

// Launches

// Gathers three signs at the first. If they span lines, the first line grows at its end.
static void join_triple(Editor *editor, const Token *first) {
    if (first[2].text == first->text + 2)
        return;
    const char *triple = arena_format(editor->arena, "%c%c%c", *first->text, *first->text, *first->text);
    if (first[2].line == first->line) {
        int width = (int)(token_end(first + 2) - first->text);
        editor_replace(editor, first->text, (size_t)width, arena_format(editor->arena, "%-*s", width, triple));
        return;
    }
    const Token *last = first[1].line == first->line ? first + 1 : first;
    editor_replace(editor, first->text, (size_t)(token_end(last) - first->text), triple);
    while (++last < first + 3)
        editor_blank(editor, last);
}

static void respell_launch(Editor *editor, const Token *open) {
    if (token_is(open - 1, "operator"))
        return;
    for (const Token *at = open + 3; at->kind != TOKEN_END && at->partner >= 0 && !token_is(at, ";");
         at = token_skip(at)) {
        if (token_is(at, "{") && token_is_any(at - 1, "< ,"))
            editor_insert_before(editor, at, "dim3");
        if (token_is_triple(at, ">") && !token_is(at + 3, ">")) {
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
                editor_replace(editor, spare, 1, "");
            editor_replace(editor, at, 0, "%");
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

// Pragmas

// nvcc takes `#define UNROLL #pragma unroll`, and clang does not.
static bool is_pragma_in_macro(const Token *hash) {
    return token_is(hash, "#") && token_is(hash + 1, "pragma") && token_is(hash - 2, "define");
}

bool has_pragma_in_macro(const Tokens *tokens) {
    FOR_EACH (token, tokens->directives)
        if (is_pragma_in_macro(token))
            return true;
    return false;
}

static void drop_rest_of_directive(Editor *editor, const Token *token) {
    for (; token->kind != TOKEN_END; token++)
        editor_blank(editor, token);
}

// Attributes

// libclang 19 refuses `__shared__ alignas(16) int tile[4]`. The model aligns every shared variable anyway.
static void drop_alignment(Editor *editor, const Token *keyword) {
    const Token *open = keyword + 1;
    for (const Token *at = keyword; token_is(open, "(") && open->partner > 0 && at <= open + open->partner; at++)
        editor_blank(editor, at);
}

// Templates

// nvcc needs no `template` in `Tile<T>::sum<4>(x)`. Clang would read two comparisons, and may not even complain.
static void respell_member_template(Editor *editor, const Token *scope) {
    const Token *after = scope[1].kind == TOKEN_WORD ? token_skip_angles(scope + 2) : NULL;
    const Token *start = after && token_is(after, "(") ? token_name_start(scope) : NULL;
    // After a type, it is being declared.
    if (start && !token_is(scope + 1, "operator") &&
        (token_is_any(start - 1, "return else") || (start[-1].kind != TOKEN_WORD && !token_is_any(start - 1, "> * &"))))
        editor_insert_before(editor, scope + 1, "template ");
}

// The same goes for `tile.sum<4>(x)`. Other forms of it are errors, and are mended only where clang reports them.
static void respell_method_template(Editor *editor, const Token *dot) {
    if (dot[1].kind == TOKEN_WORD && !token_is(dot + 1, "operator") && token_is(dot + 2, "<") &&
        token_skip_angles(dot + 2) == dot + 5 && token_is(dot + 5, "(") && !token_is(dot + 6, ")") &&
        !token_is_any(dot + 3, "bool char short int long unsigned float double"))
        editor_insert_before(editor, dot + 1, "template ");
}

// Explicit instantiations

static void append_tokens(Text *text, const Token *first, const Token *end) {
    for (const Token *at = first; at < end; at++) {
        if (at == first || at->text != token_end(at - 1))
            text_append_char(text, ' ');
        text_append_bytes(text, at->text, at->length);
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

// The declarations, less the last semicolon, of variables that refer to the methods of the class that ends at `end`.
static const char *method_variables(const Editor *editor, const MethodFinder *finder, const Token *end) {
    const Token *open = token_is(end - 1, ">") ? token_opening_angle(end - 1) : NULL;
    const Token *name = open ? token_name_start(end) : NULL;
    if (!name)
        return NULL;
    StringList methods = finder->find(finder->context, open - 1);
    Text text = {.arena = editor->arena};
    FOR_EACH (method, methods) {
        text_append(&text, text.length ? ";" : "");
        text_append(&text, " static auto " INSTANCE_NAME_MACRO " = &");
        append_tokens(&text, name, end);
        text_format(&text, "::%s", *method);
    }
    return text.bytes;
}

// The same for the function that [first, end) declares.
static const char *function_variable(Arena *arena, const Token *first, const Token *end) {
    Text text = {.arena = arena};
    text_append(&text, " static");
    while (token_is_any(end - 1, "const noexcept"))
        end--;
    const Token *parameters = token_is(end - 1, ")") ? end - 1 + end[-1].partner : NULL;
    const Token *name = parameters ? token_name_start(parameters) : NULL;
    if (!name || name <= first)
        return NULL;
    bool is_member = false;
    for (const Token *at = name; at < parameters; at = token_skip_angles(at) ? token_skip_angles(at) : at + 1)
        is_member |= token_is(at, "::") && token_is(at - 1, ">");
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

static void reach_instantiation(Editor *editor, const MethodFinder *finder, const Token *keyword, bool is_in_macro) {
    if (keyword[1].kind != TOKEN_WORD || token_is_any(keyword - 1, ". -> :: extern define"))
        return;
    const Token *end = keyword + 1;
    for (; end->kind != TOKEN_END && !token_is(end, ";"); end = token_skip(end))
        if (end->partner < 0 || token_is(end, "{"))
            return;
    const char *variable =
        finder ? method_variables(editor, finder, end) : function_variable(editor->arena, keyword + 1, end);
    if (variable && is_in_macro)
        editor_replace(editor, token_end(end - 1), 0, arena_format(editor->arena, ";%s", variable));
    else if (variable && end->kind != TOKEN_END)
        editor_replace(editor, token_end(last_boundary_on_line(end)), 0, arena_format(editor->arena, "%s;", variable));
}

// nvcc lets a list of template arguments end in a comma. In a macro's arguments, `>` may be an operator on its own.
static bool is_trailing_comma(const Token *token) {
    return token_is(token, ",") && token_is(token + 1, ">") && token_is_any(token + 2, "{ ; :: :");
}

static void find_edits(Editor *editor, const MethodFinder *finder, const TokenList *list, bool are_directives) {
    bool is_code = !are_directives;
    FOR_EACH (token, *list) {
        if (are_directives && token_is(token, "#") && token[-1].kind == TOKEN_END)
            is_code = token_is(token + 1, "define");
        if (is_code && token_is(token, "template"))
            reach_instantiation(editor, finder, token, are_directives);
        else if (finder)
            continue;
        else if (is_code && token_is_triple(token, "<"))
            respell_launch(editor, token);
        else if (is_code && token_is(token, "alignas") && token_is(token - 1, "__shared__"))
            drop_alignment(editor, token);
        else if (is_code && token_is(token, "::") && token_is(token - 1, ">"))
            respell_member_template(editor, token);
        else if (is_code && is_trailing_comma(token))
            editor_blank(editor, token);
        else if (is_code && token_is_any(token, ". ->"))
            respell_method_template(editor, token);
        else if (is_code && (token_is(token, "asm") || token_is(token, "__asm__") || token_is(token, "__asm")))
            respell_assembly(editor, token);
        else if (are_directives && is_pragma_in_macro(token))
            drop_rest_of_directive(editor, token);
        // nvcc takes any count, and only warns when no loop follows. What is left is an unknown pragma.
        else if (!is_code && token_is_directive(token, "pragma") && token_is_any(token + 2, "unroll nounroll"))
            editor_blank(editor, token + 2);
    }
}

bool respell_classes(Arena *arena, const Tokens *tokens, const MethodFinder *finder, SourceText *text) {
    Editor editor = {arena_create()};
    find_edits(&editor, finder, &tokens->code, false);
    find_edits(&editor, finder, &tokens->directives, true);
    return editor_apply(arena, &editor, text);
}

bool respell(Arena *arena, const Tokens *tokens, SourceText *text) {
    return respell_classes(arena, tokens, NULL, text);
}
