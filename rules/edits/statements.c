#include "rules/edits/statements.h"

#include <string.h>

static bool opens(const Token *token, const char *bracket) {
    return token->partner > 0 && token_is(token, bracket);
}

// Skips what only says how a loop is to be compiled: _Pragma("unroll"), or a macro that stands for that.
static const Token *keyword_of(const Token *first) {
    const Token *at = first;
    while (token_is_capitals(at) || token_is(at, "_Pragma") || token_starts_with(at, "__"))
        at = opens(at + 1, "(") ? token_skip(at + 1) : at + 1;
    return token_is_any(at, "for while do if") ? at : first;
}

static Statement *parse(Arena *arena, Code *code, const Statement *parent, const Token *first, const Token *end);

// Returns the token after the inner statement.
static const Token *parse_inner(Arena *arena, Statement *outer, const Token *first, const Token *end) {
    if (first >= end)
        return end;
    const Statement *inner = parse(arena, outer->code, outer, first, end);
    PUSH(arena, outer->inner, inner);
    return inner->last + 1;
}

static const Token *after_sign(const Token *at, const Token *end, const char *sign) {
    const Token *found = phrase_find_outermost((Phrase){at, end}, sign);
    return found ? found + 1 : end;
}

static Statement *parse(Arena *arena, Code *code, const Statement *parent, const Token *first, const Token *end) {
    Statement *statement = NEW(arena, Statement);
    *statement = (Statement){STATEMENT_SIMPLE, code, parent, parent ? parent->depth + 1 : 0, first};
    const Token *at = keyword_of(first), *head = at + 1 + token_is(at + 1, "constexpr");
    if (opens(at, "{")) {
        statement->kind = STATEMENT_BLOCK;
        for (const Token *next = at + 1; next < at + at->partner;)
            next = parse_inner(arena, statement, next, at + at->partner);
        at = token_skip(at);
    } else if (token_is(at, "if") && opens(head, "(")) {
        statement->kind = STATEMENT_IF;
        statement->condition = head;
        at = parse_inner(arena, statement, token_skip(head), end);
        at = token_is(at, "else") ? parse_inner(arena, statement, at + 1, end) : at;
    } else if (opens(head, "(") && (token_is_any(at, "for while switch") || opens(token_skip(head), "{"))) {
        statement->kind = STATEMENT_CONTROL;
        at = parse_inner(arena, statement, token_skip(head), end);
    } else if (token_is(at, "do")) {
        statement->kind = STATEMENT_CONTROL;
        at = after_sign(parse_inner(arena, statement, at + 1, end), end, ";");
    } else {
        at = after_sign(at, end, token_is(at, "case") || token_is(at + 1, ":") ? ":" : ";");
    }
    statement->last = (at < end ? at : end) - 1;
    return statement;
}

static Code *code_of(Arena *arena, Map *codes, const IrFile *file) {
    Code *code = map_get_pointer(codes, file);
    if (!code) {
        code = NEW(arena, Code);
        *code =
            (Code){file, tokens_read(arena, arena_strndup(arena, file->text, file->text_length), file->text_length)};
        map_put_pointer(arena, codes, file, code);
    }
    return code;
}

static const Token *code_token_at(const Code *code, size_t offset) {
    const TokenList *list = &code->tokens.code;
    const Token *token = tokens_at(&code->tokens, offset);
    uintptr_t distance = (uintptr_t)token - (uintptr_t)list->items;
    return distance < list->count * sizeof *token ? token : NULL;
}

const Statement *statement_at(Arena *arena, Map *codes, const IrFunction *function, IrPosition position) {
    if (position.file->origin != IR_PROJECT || !position.file->text || position.file != function->position.file)
        return NULL;
    Code *code = code_of(arena, codes, position.file);
    const Token *open = code_token_at(code, function->position.offset), *wanted = code_token_at(code, position.offset);
    while (open && wanted && open < wanted && open->kind != TOKEN_END && token_skip(open) <= wanted)
        open = token_skip(open);
    if (!open || !wanted || open >= wanted || !opens(open, "{"))
        return NULL;
    const Statement *statement = map_get_pointer(&code->bodies, open);
    if (!statement)
        map_put_pointer(arena, &code->bodies, open, statement = parse(arena, code, NULL, open, token_skip(open)));
    for (size_t i = 0; i < statement->inner.count;)
        if (statement_holds(statement->inner.items[i], position))
            statement = statement->inner.items[i], i = 0;
        else
            i++;
    return statement->parent ? statement : NULL;
}

bool statement_holds(const Statement *statement, IrPosition position) {
    const Code *code = statement->code;
    return position.file == code->file && position.offset >= statement->first->text - code->tokens.text &&
           position.offset < token_end(statement->last) - code->tokens.text;
}

bool statement_is_inside(const Statement *statement, const Statement *outer) {
    while (statement && statement->parent != outer)
        statement = statement->parent;
    return statement && outer;
}

Phrase phrase_at(const Code *code, IrPosition position) {
    if (position.file != code->file || position.end_offset <= position.offset)
        return (Phrase){0};
    const Token *first = code_token_at(code, position.offset), *last = code_token_at(code, position.end_offset - 1);
    const Token *end = first;
    while (end && last && end <= last && end->kind != TOKEN_END && end->partner >= 0)
        end = token_skip(end);
    return first && last && end == last + 1 ? (Phrase){first, end} : (Phrase){0};
}

const char *phrase_text(Arena *arena, Phrase phrase) {
    if (phrase.first >= phrase.end)
        return "";
    return arena_strndup(arena, phrase.first->text, (size_t)(token_end(phrase.end - 1) - phrase.first->text));
}

const Token *phrase_find(Phrase phrase, const char *choices) {
    for (const Token *at = phrase.first; at < phrase.end; at++)
        if (token_is_any(at, choices))
            return at;
    return NULL;
}

const Token *phrase_find_outermost(Phrase phrase, const char *choices) {
    for (const Token *at = phrase.first; at < phrase.end; at = token_skip(at))
        if (token_is_any(at, choices))
            return at;
    return NULL;
}

bool phrase_calls(Phrase phrase) {
    for (const Token *at = phrase.first; at + 1 < phrase.end; at++) {
        const Token *name = token_is(at, ">") ? token_name_start(at + 1) : at;
        if (opens(at + 1, "(") && name && name->kind == TOKEN_WORD &&
            !token_is_any(name, "if for while constexpr sizeof static_cast int unsigned float min max thread_rank"))
            return true;
    }
    return false;
}

static bool may_be_changed(const Token *name) {
    const Token *after = name + 1;
    while (opens(after, "["))
        after = token_skip(after);
    bool is_assigned = token_is_any(after, ASSIGNMENT_SIGNS) || token_is_any(name - 1, "++ --") ||
                       (token_is_any(after, "< >") && token_is_any(after + 1, "<= >="));
    bool is_declared = name[-1].kind == TOKEN_WORD && !token_is_any(name - 1, "return else");
    bool is_lent = (token_is(name - 1, "&") && token_is_any(name - 2, "( , =")) ||
                   (token_is_any(name - 1, "( ,") && token_is_any(name + 1, ") , ;"));
    return is_assigned || is_declared || is_lent;
}

bool phrase_disturbs(Phrase code, Phrase uses) {
    for (const Token *use = uses.first; use < uses.end; use++) {
        if (use->kind != TOKEN_WORD || token_is_any(use, "int unsigned const long float double auto"))
            continue;
        for (const Token *at = code.first; at < code.end; at++)
            if (token_equals(at, use) && may_be_changed(at))
                return true;
    }
    return false;
}

const char *name_new_local(Arena *arena, const Statement *statement, const char *stem, const Token *owner) {
    Code *code = statement->code;
    while (statement->parent)
        statement = statement->parent;
    for (int number = 1;; number++) {
        const char *name = number > 1 ? arena_format(arena, "%s%d", stem, number) : stem;
        const char *key = arena_format(arena, "%u %s", statement->first->line, name);
        const Token *known = map_get_string(&code->new_names, key);
        if (known ? known == owner : !strstr(code->tokens.text, name)) {
            map_put_string(arena, &code->new_names, key, owner);
            return name;
        }
    }
}
